import base64
from dataclasses import replace

import msgspec
import pytest

from tests.report.markup import Parsed
from tests.report.studies import content_report, credibility_report, graded, stored, ward_answers
from tests.support.trackers import bloom_replies, probabilities, replies
from windvane.report.charts import outcome_fills
from windvane.report.html import render_html
from windvane.report.model import Report
from windvane_api import ContentResponse, ContentScoreRequest, Question, Rule, Study


async def test_a_content_report_shows_figures_grid_replies_and_pages(client):
    responses = ward_answers("a", 0.7) + ward_answers("b", 0.95)
    report = await content_report(client, responses, rules=[Rule(metric="accuracy", at_least=0.6)])

    page = Parsed(render_html(report))

    sections = [each["id"] for each in page.all("section")]
    assert sections == [
        "gate",
        "figures",
        "comparisons",
        "rewording",
        "questions",
        "replies",
        "warnings",
        "record",
    ]
    cells = [link for link in page.all("a") if link.get("class", "").startswith("mark")]
    assert len(cells) == len(responses)
    assert "✓ supported, p. 3" in page.text
    assert "Page 3In ward 3, 103 patients enrolled." in page.text
    assert "$0.0123" in page.text
    assert "temperature 0.7" in page.text


async def test_every_link_stays_inside_the_file(client):
    for report in [
        await content_report(client, ward_answers("a", 0.7)),
        await credibility_report(client, bloom_replies()),
    ]:
        page = Parsed(render_html(report))

        ids = [each["id"] for _, each in page.tags if "id" in each]
        addresses = [each[name] for _, each in page.tags for name in ("href", "src") if name in each]
        assert len(ids) == len(set(ids))
        assert all(each.startswith("data:") or each.removeprefix("#") in ids for each in addresses)
        assert not page.all("script")


async def test_the_worst_question_comes_first_with_its_deciding_words(client):
    html = render_html(await content_report(client, graded("m", "++", "--", "+-")))

    assert html.index("<b>Q2</b>") < html.index("<b>Q3</b>") < html.index("<b>Q1</b>")
    assert '<mark class="right">103</mark>' in html


async def test_the_report_carries_the_study_that_repeats_it(client):
    report = await content_report(client, graded("m", "++"))

    (link,) = (each for each in Parsed(render_html(report)).all("a") if "download" in each)

    assert msgspec.json.decode(base64.b64decode(link["href"].partition(",")[2]), type=Study) == report.study


async def test_a_credibility_report_shows_the_papers_three_views(client):
    text = Parsed(render_html(await credibility_report(client, bloom_replies()))).text

    # BLOOM's baseline in CC: 17 of 20 against a target of a half.
    assert "CC conditional, consistent 50% correct 85% correct, of 20 0.70" in text
    assert "facilitator −0.08 inconclusive" in text
    assert "Source B ANAD 0.17" in text
    assert "verdict go by source A alone, at 0.59" in text


async def test_correct_calls_are_solid_and_come_first(client):
    report = await credibility_report(client, bloom_replies())

    fills = outcome_fills(report.result.results[0].cells)

    assert [name.endswith("/correct") for name in fills] == [True, True, False, False]
    assert [fill.endswith("striped") for fill in fills.values()] == [False, False, True, True]
    assert len(set(fills.values())) == 4


@pytest.mark.parametrize(
    ("responses", "expected"),
    [
        (probabilities(lambda target, _: target), "67% correct, of 20"),
        ([row | {"text": "Who knows?"} for row in replies([0] * 6)], "no coded reply; 20 uncoded"),
        ([{"manipulation": "likely", "condition": "UC", "error": "Down."}], "1 call: Down."),
    ],
)
async def test_credibility_with_gaps(client, responses, expected):
    assert expected in Parsed(render_html(await credibility_report(client, responses))).text


async def test_content_where_every_call_failed(client):
    text = Parsed(render_html(await content_report(client, graded("m", "!!", "!!")))).text

    assert "m gave no answer that could be graded." in text
    assert "4 calls: No answer." in text


async def test_questions_without_parts_are_reported_by_faithfulness(client):
    questions = [Question(id="Q1", text="What happened in ward 1?")]
    report = await content_report(client, graded("m", "++"), questions)

    assert "100% of what m claimed" in Parsed(render_html(report)).text


async def test_a_result_alone_is_enough(client):
    result = (await content_report(client, graded("m", "+-", "++"))).result

    text = Parsed(render_html(Report("Bare", result))).text

    assert "Q1 50% Changes when asked again" in text
    assert "collected elsewhere" in text


async def test_a_huge_run_shows_its_worst_cases_under_15_mb(client):
    small = await content_report(client, graded("m", "+"))
    ids = [f"Q{number}" for number in range(400)]
    questions = [msgspec.structs.replace(small.study.design.questions[0], id=each) for each in ids]
    responses = [
        ContentResponse(question=each, repeat=repeat, grades=[True, each != "Q399" or repeat > 0])
        for each in ids
        for repeat in range(30)
    ]
    result = await client.score_content(ContentScoreRequest(questions=questions, responses=responses))
    shown = stored([each for each in responses if each.question in {*ids[:60], "Q399"}])
    for response in shown:
        response.text = response.id + "<" * 20_000  # Each grows fourfold when it is escaped.

    html = render_html(replace(small, result=result, questions=questions, responses=shown))

    assert 1_000_000 < len(html.encode()) < 15_000_000
    assert html.index("<b>Q399</b>") < html.index("<b>Q0</b>")
    assert "worst of 400 questions" in html
    assert f"windvane runs export {small.run.id}" in html
