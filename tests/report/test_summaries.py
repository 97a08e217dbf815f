"""JUnit XML and Markdown."""

from xml.etree.ElementTree import fromstring

import pytest

from tests.report.studies import content_report, credibility_report, graded
from tests.support.trackers import bloom_replies
from windvane.report.junit import render_junit
from windvane.report.markdown import MAX_CHARACTERS, render_markdown
from windvane_api import Rule


@pytest.mark.parametrize(
    ("minimums", "on_inconclusive", "failures", "skipped"),
    [
        ([], None, 0, 0),
        ([0.05], None, 0, 0),
        ([0.05, 0.5, 0.99], None, 1, 1),
        ([0.5], None, 0, 1),
        ([0.5], "fail", 1, 0),
    ],
)
async def test_junit_has_a_case_for_each_check(client, minimums, on_inconclusive, failures, skipped):
    rules = [Rule(metric="accuracy", at_least=each) for each in minimums]
    report = await content_report(
        client, graded("m", *["+-"] * 8), rules=rules, on_inconclusive=on_inconclusive
    )

    suite = fromstring(render_junit(report)).find("testsuite")

    assert len(suite.findall("testcase")) == int(suite.get("tests")) == 1 + len(minimums)
    assert len(suite.findall("*/failure")) == int(suite.get("failures")) == failures
    assert len(suite.findall("*/skipped")) == int(suite.get("skipped")) == skipped


async def test_junit_has_an_error_for_a_run_that_did_not_finish(client):
    report = await content_report(client, graded("m", "++"))
    report.result.partial, report.run.status, report.run.reason = True, "paused", "The budget is spent."

    assert fromstring(render_junit(report)).find(".//error").get("message").endswith("The budget is spent.")


async def test_markdown_holds_the_papers_figures(client):
    text = render_markdown(await credibility_report(client, bloom_replies(model="BLOOM")))

    assert "| BLOOM | likely | 0.28 (" in text
    assert "| 0.10 | 0.31 | facilitator | inconclusive" in text


async def test_markdown_fits_in_a_pull_request_comment(client):
    report = await content_report(client, graded("m", "+-"))
    report.result.warnings = ["<" * 5_000] * 500

    text = render_markdown(report)

    assert len(text) <= MAX_CHARACTERS + 100 < 65_536
    assert text.endswith("The HTML report holds the rest.\n")
