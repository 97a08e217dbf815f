"""Finds a run's responses by their words and by how they were graded."""

from collections.abc import Sequence

from windvane.runs.backend import JobContext
from windvane.runs.store import responses
from windvane.runs.store.responses import Selection
from windvane_api.responses import StoredResponse
from windvane_api.runs import Outcome
from windvane_api.wire import Page

_READ_AT_ONCE = 500
_MOST_READ = 20_000  # For one page, which then ends early.


async def find_responses(
    context: JobContext,
    spans: Sequence[range],
    start: int,
    limit: int,
    selection: Selection,
    outcome: Outcome | None,
    words: str | None,
) -> Page[StoredResponse]:
    db, run = context.backend.db, context.run
    found: list[StoredResponse] = []
    size = _READ_AT_ONCE if outcome or words else limit
    for _ in range(_MOST_READ // size if outcome or words else 1):
        rest = [range(max(start, span.start), span.stop) for span in spans]
        numbers = await responses.find_numbers(db, run, rest, size + 1, selection)
        page = await responses.read(db, run, numbers[:size])
        found += [each for each in page if _has_outcome(each, outcome) and _has_words(context, each, words)]
        if len(found) > limit:
            return Page(items=found[:limit], next_cursor=found[limit].id)
        if len(page) == len(numbers):
            return Page(items=found, next_cursor=None)
        start = numbers[len(page)]
        if found and len(page) < size:  # They are long.
            break
    return Page(items=found, next_cursor=str(start))


def _has_outcome(response: StoredResponse, outcome: Outcome | None) -> bool:
    marks = response.marks
    if outcome in (None, "failed") or marks is None:
        return outcome is None or (outcome == "failed" and response.error is not None)
    return {
        "right": bool(marks.keyed) and all(part.correct for part in marks.keyed),
        "wrong": not all(part.correct for part in marks.keyed),
        "unsupported": not all(claim.supported for claim in marks.claims or ()),
        "refused": marks.refused,
    }[outcome]


def _has_words(context: JobContext, response: StoredResponse, words: str | None) -> bool:
    if not words:
        return True
    asked = context.trials.question(response.question).text if response.question else ""
    return any(words.casefold() in (text or "").casefold() for text in (response.text, response.error, asked))
