"""From the form to the estimate to the run. Nothing that was entered is lost on the way."""

import asyncpg
import pytest
from playwright.async_api import expect

from tests.support.runs import error
from tests.support.studies import PAGE, content_study, shop_model
from tests.web.browser import assert_accessible, press
from tests.web.studies import FIELDS, FILES, finished, seen, sent

BROKEN = {"document": ("broken.pdf", b"%PDF-1.7 and no more")}


@pytest.fixture
async def http(windvane):
    return await windvane()


def start_fields(estimate):
    return {name: estimate.field(name) for name in ("estimated", "idempotency_key")} | {"action": "start"}


async def fill(page, files, **fields):
    for field, (name, data) in files.items():
        await page.set_input_files(
            f"[name={field}]", {"name": name, "mimeType": "text/plain", "buffer": data}
        )
    for field, value in fields.items():
        await page.fill(f"input[name={field}]", value)


async def only_study(http):
    (run,) = (await http.get("/v1/runs")).json()["items"]
    return (await http.get(f"/v1/runs/{run['id']}/study")).json()


async def test_nothing_is_spent_before_start_and_two_clicks_start_one_run(http, upstream):
    assert {"value": "lab/m"} in seen(await http.get("/ui/new")).all("option")
    fields = FIELDS | {"system": "Be\r\nbrief."}

    estimate = await sent(http, fields, FILES)

    assert ("This study should cost about $" in estimate.text, "Trials6" in estimate.text) == (True, True)
    assert upstream.calls == []
    for _ in range(2):
        assert "Content study" in (await sent(http, fields | start_fields(estimate))).text
    design = (await only_study(http))["design"]
    assert (design["document"]["pages"], design["system"]) == ([PAGE], "Be\nbrief.")
    assert (await http.get(f"/v1/drafts/{'0' * 32}")).json().keys() == {"run"}


async def test_what_is_on_the_screen_is_estimated_again_and_survives_back_and_signing_in(page, windvane):
    http, main = await windvane(WINDVANE_API_KEYS="the-key"), page.locator("main")
    http.headers["Authorization"] = "Bearer the-key"

    async def sign_in():
        await page.get_by_label("API key").fill("the-key")
        await press(page, "Sign in")

    await page.goto(f"{http.base_url}/ui/new")
    await sign_in()
    await fill(page, FILES, models="lab/free", repeats="2", variants="0")
    await page.context.clear_cookies()
    await press(page, "See the estimate")
    await sign_in()
    await expect(main).to_contain_text("The cost is not known")
    await assert_accessible(page)

    await page.goto(page.url.removesuffix("/estimate"))
    await expect(page.locator("[name=models]")).to_have_value("lab/free")
    await expect(main).to_contain_text("shop.csv is read: 3 questions")
    await press(page, "See the estimate")
    await page.go_back()
    await expect(main).to_contain_text("shop.txt is read")
    await page.go_forward()

    await page.get_by_text("Change the study").click()
    await fill(page, {}, models="lab/m", budget_usd="0.10")
    await press(page, "Start the run")
    await expect(main).to_contain_text("You changed the study, so it has not started.")
    assert (await http.get("/v1/runs")).json()["items"] == []
    await press(page, "Start the run")
    await expect(main).to_contain_text("Content study")
    study = await only_study(http)
    assert (study["models"], study["budget_usd"]) == (["lab/m"], 0.1)


async def test_every_fault_shows_at_once_beside_its_field_and_a_refused_document_stays_one(page, http):
    table = {"questions": ("q.csv", b"id,question,expected,kind\n1,Why?,,\n2,How?,9,\n3,When?,9,numbr\n")}
    await page.goto(f"{http.base_url}/ui/new")
    await fill(page, BROKEN | table, models="lab/mm, lav/m", repeats="0", budget_usd="1", variants="0")

    await press(page, "See the estimate")

    await page.wait_for_url(lambda url: "new=true" not in url)
    await page.go_back()  # To the form that was empty.
    await expect(page.locator("#fault-document")).to_contain_text("broken.pdf: ")
    await expect(page.locator("#fault-questions li")).to_contain_text(["row 2", "row 4"])
    await expect(page.locator("#fault-repeats")).to_have_text("Write a whole number from 1 to 1,000.")
    await expect(page.locator("#fault-models li")).to_contain_text(
        ["No such model: lab/mm. Did you mean lab/m?", "Did you mean lab?"]
    )
    await assert_accessible(page)

    await fill(page, {"questions": FILES["questions"]}, models="lab/m", repeats="1")
    await press(page, "See the estimate")
    await expect(page.locator(".faults")).to_contain_text(["broken.pdf: "])

    await fill(page, {}, repeats="0")
    await page.get_by_label("Tracking a source").check()
    await press(page, "See the estimate")
    await expect(page.locator("main")).to_contain_text("This study should cost $")


async def test_a_refused_start_keeps_the_draft(http):
    estimate = await sent(http, FIELDS, FILES)
    await http.post(
        "/v1/runs", json=content_study(), headers={"Idempotency-Key": estimate.field("idempotency_key")}
    )

    refused = await sent(http, FIELDS | start_fields(estimate))

    assert ("with another study" in refused.text, "shop.csv is read" in refused.text) == (True, True)


async def test_a_failed_run_is_changed_and_run_again_with_its_other_settings(page, http, upstream):
    upstream.reply = lambda body: (
        error(404, "No such model.", "model_not_found") if body["model"] == "typo" else shop_model(body)
    )
    study = content_study(
        models=["lab/typo"], seed=7, analysis={"rules": [{"metric": "accuracy", "at_least": 0.1}]}
    )
    failed = await finished(http, study)

    await page.goto(f"{http.base_url}/ui/runs/{failed}")
    await press(page, "Change this study and run it again")
    await fill(page, {}, models="lab/m")
    await press(page, "See the estimate")
    await press(page, "Start the run")
    await expect(page.locator("h1")).to_contain_text("gate:")

    before, after = [
        (await http.get(f"/v1/runs/{each}/study")).json() for each in (failed, page.url.rpartition("/")[2])
    ]
    assert after == before | {"models": ["lab/m"]}


async def test_a_credibility_study_needs_no_files(http):
    fields = {"kind": "credibility", "models": "lab/m, lab/free", "trials": "2", "manipulations": "baseline"}

    text = (await sent(http, fields)).text

    assert "Trials24" in text  # 2 models, 6 conditions, 2 trials.
    assert "The cost is not known" in text


async def test_bad_input_is_named_in_the_form_s_words(http):
    for number, (fields, files, expected) in enumerate(
        [
            (FIELDS, None, "Choose a question table"),
            (FIELDS | {"models": " , "}, FILES, "No model is named"),
            (FIELDS | {"repeats": "many"}, FILES, "Write a whole number"),
            (FIELDS | {"budget_usd": "nan"}, FILES, "Write an amount above 0"),
            (FIELDS | {"budget_usd": "1", "models": "lab/free"}, FILES, "lab/free has no price"),
            (FIELDS | {"judge": "nowhere/j"}, FILES, "There is no provider 'nowhere'"),
            (FIELDS | {"kind": "credibility", "manipulations": "basline"}, None, "manipulation 'basline'"),
            (FIELDS, {"questions": ("q.csv", b"id,question\n1,Why?")}, "q.csv"),
        ]
    ):
        text = (await sent(http, fields, files, f"{number:032}")).text
        assert (expected in text, "Expected `" in text, "design.repeats" in text) == (True, False, False), (
            expected
        )
    for fields, expected in [({"pending": "é"}, "damaged"), (FIELDS | {"name": b"\xff"}, "not in UTF-8")]:
        assert expected in seen(await http.post(f"/ui/drafts/{'0' * 32}", data=fields, files=FILES), 400).text


async def test_a_table_in_a_code_page_is_read_once_its_encoding_is_chosen(http):
    files = FILES | {"questions": ("miasta.csv", "id,question,expected\nQ1,Gdzie?,Łódź\n".encode("cp1250"))}

    refused, chosen = await sent(http, FIELDS, files), await sent(http, FIELDS | {"encoding": "windows-1250"})

    assert "miasta.csv, line 2: the file is not text in UTF-8" in refused.text
    assert {"value": "windows-1250"} in refused.all("option")
    assert "Łódź" in chosen.text


async def test_a_draft_expires(http, database_url):
    await sent(http, FIELDS, FILES)
    connection = await asyncpg.connect(database_url)
    await connection.execute("UPDATE runs.drafts SET expires_at = expires_at - interval '7 days'")
    await connection.close()

    assert "kept for 7 days" in seen(await http.get(f"/ui/drafts/{'0' * 32}"), 404).text
