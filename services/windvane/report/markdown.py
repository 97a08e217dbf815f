"""A summary in Markdown, for a pull request or a CI job's page."""

import re
from collections.abc import Iterable, Iterator

from windvane.report.findings import Finding
from windvane.report.formatting import duration, pluralise, run_cost
from windvane.report.model import Report
from windvane.report.plain_text import one_line
from windvane.report.summary import summarise
from windvane.report.tables import Table, summary_tables
from windvane.report.wrong_replies import wrong_replies

MAX_CHARACTERS = 60_000  # GitHub refuses a comment of more than 65,536.
MAX_TABLE_ROWS = 60
MAX_WARNINGS = 20

_MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d)[.)](?= )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MENTION = re.compile(r"(?<!\w)@")


def render_markdown(report: Report) -> str:
    text = ""
    for block in filter(None, _blocks(report)):
        if len(text) + len(block) > MAX_CHARACTERS:
            return f"{text}The HTML report holds the rest.\n"
        text += f"{block}\n\n"
    return text[:-1]


def _blocks(report: Report) -> Iterator[str]:
    summary = summarise(report)
    yield f"## {_escaped(report.name)}"
    yield _finding(summary.headline)
    yield "\n>\n".join(f"> {_escaped(caution)}" for caution in summary.cautions)
    yield _bullets(map(_finding, summary.findings))
    for table in summary_tables(report.result):
        yield _table(table)
    if replies := wrong_replies(report):
        rows = [[reply.question, reply.model, reply.text] for reply in replies]
        yield _table(
            Table("Wrong replies to the least stable questions", ["Question", "Model", "Reply"], rows)
        )
    if warnings := report.result.warnings:
        shown = _bullets(map(_escaped, warnings[:MAX_WARNINGS]))
        yield f"### Warnings\n\n{shown}{_more_note(len(warnings) - MAX_WARNINGS, 'more warning')}"
    if run := report.run:
        answered = f"{run.progress.answered:,} of {pluralise(run.progress.total, 'trial')} answered"
        yield _escaped(f"Run {run.id}: {answered} in {duration(run.elapsed_s)}. Cost: {run_cost(run)}.")


def _finding(finding: Finding) -> str:
    return f"**{_escaped(finding.claim)}** {_escaped(finding.evidence)}".rstrip()


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _table(table: Table) -> str:
    rows = [
        table.header,
        ["---"] * len(table.header),
        *(map(_escaped, row) for row in table.rows[:MAX_TABLE_ROWS]),
    ]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"### {table.title}\n\n{lines}{_more_note(len(table.rows) - MAX_TABLE_ROWS, 'more row')}"


def _more_note(number: int, what: str) -> str:
    return f"\n\nThe result holds {pluralise(number, what)}." if number > 0 else ""


def _escaped(text: str) -> str:
    """One line that renders as it reads: no markup, no link, and nobody notified by an @."""
    line = _MARKUP.sub(r"\\\g<0>", one_line(text)).translate(_ENTITIES)
    return _MENTION.sub("@\u200b", line)
