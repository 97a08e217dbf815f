"""What a model or a user wrote stays text, in every output."""

import re
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.report.markup import Parsed
from tests.report.studies import HOSTILE, content_report, credibility_report, graded, ward_questions
from tests.support.trackers import replies
from windvane.report.html import render_html
from windvane.report.junit import render_junit
from windvane.report.markdown import render_markdown
from windvane.report.model import Report
from windvane.report.plain_text import one_line
from windvane_api import ContentResult, Rule

NAME = '"><script>x</script> *|`'
SHOWN = "<script>alert(1)</script> =1+1 ␀␛[31m \ufffd</p></details>]]> [x](http://a.test) |"
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\u202e]")

as_html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


@pytest.fixture
async def report(client):
    questions = ward_questions(2)
    questions[0].text, questions[0].group = HOSTILE, NAME
    responses = graded(NAME, "+-", "+!") + graded("plain", "++", "++")
    responses[1].text = responses[1].reasoning = responses[3].error = HOSTILE
    report = await content_report(
        client, responses, questions, NAME, rules=[Rule(metric="accuracy", at_least=1)]
    )
    report.result.warnings.append(f"`{HOSTILE}`")
    return report


def assert_plain(page, shown=SHOWN):
    parsed = Parsed(page)
    assert shown in parsed.text
    assert NAME in parsed.text
    assert not parsed.all("script")
    assert not CONTROLS.search(page)
    return parsed


def test_in_the_content_report(report):
    assert_plain(render_html(report))


async def test_in_the_credibility_report(client):
    responses = replies([1] * 6, trials=2, model=NAME)
    responses[0]["text"] = HOSTILE

    assert_plain(render_html(await credibility_report(client, responses)))


def test_in_markdown(report):
    text = render_markdown(report)

    assert not assert_plain(as_html(text)).all("a")
    assert "@team" not in text


def test_in_junit(report):
    text = render_junit(report)

    suites = fromstring(text)
    assert SHOWN in suites.findtext(".//system-out")
    assert suites.get("name") == NAME
    assert not CONTROLS.search(text)


@given(st.text(st.sampled_from("ab1 _*`[]()<>&#!|~\\$:/.-+=;\n\x00\x85") | st.characters(), max_size=25))
def test_any_text_reads_the_same_once_markdown_and_xml_are_parsed(text):
    empty = Report("x", ContentResult(results=[], comparisons=[], gate=None, warnings=[f"{text} end"]))
    expected = one_line(f"{text} end")

    page = Parsed(as_html(render_markdown(empty)))

    assert [tag for tag, _ in page.tags] == ["h2", "p", "strong", "h3", "ul", "li"]
    assert page.text.replace("@\u200b", "@").endswith(expected.replace("@\u200b", "@"))
    assert fromstring(render_junit(replace(empty, name=text))).get("name") == one_line(text)
