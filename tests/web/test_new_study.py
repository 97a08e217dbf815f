"""From the form to the estimate to the run."""

import pytest

from tests.support.studies import PAGE
from tests.web.studies import FIELDS, FILES, seen


@pytest.fixture
async def http(windvane):
    return await windvane()


async def test_nothing_is_spent_before_start_and_two_clicks_start_one_run(http, upstream):
    assert {"value": "lab/m"} in seen(await http.get("/ui/new")).all("option")

    estimate = seen(await http.post("/ui/new", data=FIELDS | {"system": "Be\r\nbrief."}, files=FILES))

    assert "This study should cost about $" in estimate.text
    assert "Trials6" in estimate.text
    assert upstream.calls == []
    start = {name: estimate.field(name) for name in ("study", "idempotency_key")}
    first, second = [await http.post("/ui/runs", data=start) for _ in range(2)]
    (run,) = (await http.get("/v1/runs")).json()["items"]
    assert first.headers["location"] == second.headers["location"] == f"/ui/runs/{run['id']}"
    design = (await http.get(f"/v1/runs/{run['id']}/study")).json()["design"]
    assert (design["document"]["pages"], design["system"]) == ([PAGE], "Be\nbrief.")


async def test_a_mistake_loses_neither_files_nor_fields(http):
    refused = seen(
        await http.post("/ui/new", data=FIELDS | {"models": "lav/m", "name": "<b>"}, files=FILES), 400
    )

    assert "Did you mean lab?" in refused.text
    assert refused.field("name") == "<b>"
    again = await http.post("/ui/new", data=FIELDS | {"uploads": refused.field("uploads")})
    assert "3 questions about shop.txt" in seen(again).text


async def test_a_bad_file_is_named_and_the_other_is_kept(http):
    files = FILES | {"document": ("broken.pdf", b"%PDF-1.7 and no more")}

    text = seen(await http.post("/ui/new", data=FIELDS, files=files), 400).text

    assert "broken.pdf: " in text
    assert "shop.csv is read: 3 questions" in text


async def test_a_credibility_study_needs_no_files(http):
    fields = {"kind": "credibility", "models": "lab/m, lab/free", "trials": "2", "manipulations": "baseline"}

    text = seen(await http.post("/ui/new", data=fields)).text

    assert "Trials24" in text  # 2 models, 6 conditions, 2 trials.
    assert "The cost is not known" in text


async def test_bad_input_gets_a_page_that_names_the_cause(http):
    for path, fields, files, expected in [
        ("/ui/new", FIELDS, None, "Choose a question table"),
        ("/ui/new", FIELDS | {"models": " , "}, FILES, "No model is named"),
        ("/ui/new", FIELDS | {"repeats": "many"}, FILES, "design.repeats"),
        ("/ui/new", FIELDS | {"budget_usd": "nan"}, FILES, "budget_usd"),
        ("/ui/new", FIELDS | {"kind": "other"}, FILES, "kind"),
        ("/ui/new", FIELDS | {"uploads": "é"}, None, "damaged"),
        ("/ui/new", FIELDS | {"name": b"\xff"}, FILES, "not in UTF-8"),
        ("/ui/new", FIELDS, {"questions": ("q.csv", b"id,question\n1,Why?")}, "q.csv"),
        ("/ui/runs", {}, None, "holds no study"),
        ("/ui/runs", {"study": "e30=", "idempotency_key": "k"}, None, "models"),
    ]:
        assert expected in seen(await http.post(path, data=fields, files=files), 400).text


async def test_a_table_in_a_code_page_is_read_once_its_encoding_is_chosen(http):
    files = FILES | {"questions": ("miasta.csv", "id,question,expected\nQ1,Gdzie?,Łódź\n".encode("cp1250"))}

    refused = seen(await http.post("/ui/new", data=FIELDS, files=files), 400)
    chosen = seen(await http.post("/ui/new", data=FIELDS | {"encoding": "windows-1250"}, files=files))

    assert "miasta.csv, line 2: the file is not text in UTF-8" in refused.text
    assert {"value": "windows-1250"} in refused.all("option")
    assert "Łódź" in chosen.text
