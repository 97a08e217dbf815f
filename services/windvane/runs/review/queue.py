"""The replies that a person is asked to look at, each distinct one once."""

from windvane.runs.backend import JobContext
from windvane.runs.store import marks
from windvane_api.responses import ContentResponse


async def distinct_replies(context: JobContext, question: str | None) -> list[list[int]]:
    """The numbers of identical replies: all to one question, or else those with an unsure grade or claim.

    Claims with a context of their own are graded apart, but each grade of a part settles all its copies.
    """
    db, run = context.backend.db, context.run
    groups: dict[object, list[int]] = {}
    for span in context.trials.spans(question=question):
        async for number, row in marks.rows(db, run, span, holding=b"" if question else b'"sure":false'):
            if row.marks and (question is not None or _is_unsure(row)):
                groups.setdefault((row.question, row.marks.text_hash or number), []).append(number)
    return list(groups.values())


def _is_unsure(row: ContentResponse) -> bool:
    return row.marks is not None and any(
        each.sure is False for each in (*row.marks.parts, *(row.marks.claims or ()))
    )
