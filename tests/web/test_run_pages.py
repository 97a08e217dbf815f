"""A run's page, its files, and two runs compared."""

import pytest

from tests.support.studies import content_study, credibility_study
from tests.web.studies import finished, seen


@pytest.fixture
async def http(windvane):
    return await windvane()


async def test_a_finished_run_leads_to_its_report_and_files(http):
    run = await finished(http, content_study())

    assert "shop lab/m · series succeeded 67% (" in seen(await http.get("/")).text
    page = seen(await http.get(f"/ui/runs/{run}"))
    assert "lab/m got 2 of 3 questions right every time." in page.text
    links = [each["href"] for each in page.all("a")]
    assert [(await http.get(link)).status_code for link in links] == [200] * len(links)
    saved = await http.get(f"/ui/runs/{run}/export?format=csv")
    assert saved.content == (await http.get(f"/v1/runs/{run}/export?format=csv")).content
    assert saved.headers["content-disposition"] == f'attachment; filename="{run}.csv"'


async def test_a_paused_run_resumes_with_a_larger_budget(http):
    study = content_study(budget_usd=0.001)
    study["design"]["repeats"] = 100
    run = await finished(http, study)
    assert "These figures are partial: the run is paused" in seen(await http.get(f"/ui/runs/{run}")).text

    assert (
        "budget_usd" in seen(await http.post(f"/ui/runs/{run}/resume", data={"budget_usd": "-1"}), 400).text
    )
    assert (await http.post(f"/ui/runs/{run}/resume", data={"budget_usd": "2.5"})).status_code == 303
    assert (await http.get(f"/v1/runs/{run}")).json()["budget_usd"] == 2.5


async def test_two_runs_are_compared_question_by_question(http, upstream):
    study = content_study()
    study["design"]["repeats"] = 6
    earlier = await finished(http, study)
    assert "A comparison takes two runs" in seen(await http.get("/ui/compare")).text
    upstream.reply = "77"
    later = await finished(http, study)

    offered = [
        each["value"] for each in seen(await http.get("/ui/compare")).all("option") if "selected" in each
    ]
    text = seen(await http.get("/ui/compare", params={"run": later, "baseline": earlier})).text

    assert offered == [later, earlier]
    assert "On these 3 questions, lab/m does worse than the earlier run." in text
    assert "opens At what hour does the shop open? Accuracy: 100% → 0%" in text


async def test_credibility_runs_compare_only_with_their_kind(http):
    earlier, later = [await finished(http, credibility_study()) for _ in range(2)]
    content = await finished(http, content_study())

    same = await http.get("/ui/compare", params={"run": later, "baseline": earlier})
    mixed = await http.get("/ui/compare", params={"run": later, "baseline": content})

    assert "No difference between lab/m and the earlier run stands out" in seen(same).text
    assert "another kind of study" in seen(mixed, 400).text
    assert "0.75 ANAD" in seen(await http.get(f"/ui/runs/{later}")).text
    assert "no grades to check" in seen(await http.get(f"/ui/runs/{later}/grades"), 400).text


async def test_a_wrong_address_or_form_gets_a_page(http):
    run = await finished(http, content_study())
    grades = f"/ui/runs/{run}/grades"

    for path in ["/ui/runs/none", "/ui/runs/%00%3Cscript%3E/report", "/ui/compare?run=..&baseline=x"]:
        seen(await http.get(path), 404)
    for path in ["/?cursor=%00", f"/ui/runs/{run}/export?format=pdf", f"{grades}?cursor=x"]:
        seen(await http.get(path), 400)
    for fields in [{}, {"part-1": "right:a:"}, {"part-1": "right:z:", "responses": "0"}]:
        seen(await http.post(grades, data=fields), 400)
