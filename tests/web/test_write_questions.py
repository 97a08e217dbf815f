"""From several documents to written questions to a study's estimate."""

from tests.support.writers import TOWNS, depot, honest_writer
from tests.web.studies import FIELDS, sent
from windvane.formats.questions import read_question_table


async def test_questions_are_written_after_their_estimate_and_then_make_a_study(windvane, upstream):
    http, upstream.reply = await windvane(), honest_writer
    fields = FIELDS | {"writer": "lab/m", "count": "2"}
    files = [("folder", (f"help/{town}.md", depot(town).encode())) for town in TOWNS[:2]]

    page = await sent(http, fields | {"action": "cost_of_writing"}, files)
    assert ("Writing 2 questions with lab/m" in page.text, upstream.calls) == (True, [])
    page = await sent(http, fields | {"action": "write"})

    assert "Kept 2 of 2 questions (1 easy, 1 complex)" in page.text
    assert "help/Leeds.md, p. 1" in page.text
    table = await http.get(f"/ui/drafts/{'0' * 32}/questions?format=xlsx")
    assert read_question_table(table.content).questions[0].parts[0].expected == ["20"]
    assert "also wrote 2 of the questions" in (await sent(http, fields)).text
