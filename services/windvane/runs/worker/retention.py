"""Erases runs at the end of their retention period. Of a baseline, it keeps what a comparison needs."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import count
from typing import Any

import msgspec

from windvane.chassis.callers import OPERATOR, acting_as
from windvane.chassis.ndjson import encode_lines
from windvane.credibility.battery import Battery
from windvane.runs import lifecycle
from windvane.runs.backend import Backend, JobContext
from windvane.runs.results.grading import grade_remaining
from windvane.runs.results.series import find_series, load_member
from windvane.runs.review.audit import audited_lines
from windvane.runs.store import Connection, drafts, marks, responses, runs, series, sessions
from windvane.runs.store.runs import RunRow
from windvane.runs.trial_index import TrialIndex
from windvane_api.designs import CredibilityDesign
from windvane_api.problems import ProblemError
from windvane_api.responses import ContentResponse, CredibilityResponse, Response


async def erase_expired_runs(backend: Backend, retention: timedelta | None) -> None:
    await drafts.delete_expired(backend.db)
    await sessions.delete_expired(backend.db)
    with acting_as(OPERATOR):
        for run in await runs.finished_before(backend.db, retention) if retention else ():
            with suppress(ProblemError):  # Another worker was quicker, or someone took the run up again.
                await _erase(backend, run)


async def _erase(backend: Backend, run: RunRow) -> None:
    kept, audited = None, dict[int, bytes]()
    if await _is_baseline(backend, run):
        if run.expired:
            return
        kept = await JobContext.load(backend, run)
        await grade_remaining(kept)
        audited = await audited_lines(kept)

    async def erase_rows(connection: Connection, current: RunRow) -> None:
        if current.finished_at != run.finished_at:
            raise ProblemError.of(409, "conflict", "The run was taken up again.", "It expires later.")
        await (
            _keep_baseline(connection, current, kept.trials, audited)
            if kept
            else runs.delete(connection, current)
        )

    await lifecycle.delete(backend, run, erase_rows, expired=True)


async def _is_baseline(backend: Backend, run: RunRow) -> bool:
    """Whether the next run of its study would be held against it."""
    is_named = run.name != run.kind
    if not (is_named or await series.has_gate(backend.db, run)):
        return False
    member = await load_member(backend, run)
    found = member and await find_series(backend, run.team, run.name, member.outline, None)
    return any(
        each.run.id == run.id
        for each in ([found.last_passed, found.reference, *found.stand_ins] if found else [])
    )


async def _keep_baseline(
    connection: Connection, run: RunRow, trials: TrialIndex, audited: dict[int, bytes]
) -> None:
    design = trials.study.design
    strip = partial(_coded, Battery(design)) if isinstance(design, CredibilityDesign) else _marked
    for model in range(len(trials.subjects)):
        page = count()
        async for lines in responses.lines_to_score(
            connection, run, trials.subject_span(model), None, audited
        ):
            await series.keep_page(connection, run, model, next(page), encode_lines(map(strip, lines)))
    outline = msgspec.structs.replace(trials.outline, grader=await marks.grader(connection, run))
    await series.erase_texts(connection, run, msgspec.json.encode(outline))


def _marked(line: bytes) -> ContentResponse:
    stored = msgspec.json.decode(line, type=ContentResponse)
    return ContentResponse(
        question=stored.question,
        variant=stored.variant,
        repeat=stored.repeat,
        marks=stored.marks,
        audit=stored.audit,
        audit_claims=stored.audit_claims,
        audited_by=stored.audited_by,
        picked=stored.picked,
        **_outcome(stored),
    )


def _coded(battery: Battery, line: bytes) -> CredibilityResponse:
    stored = msgspec.json.decode(line, type=CredibilityResponse)
    coded = None
    if stored.error is None and stored.p_correct is None:
        text = "" if stored.finish == "refusal" else stored.text or ""
        codings = battery.coder(stored.manipulation).code(text, tuple(stored.options or ()))
        coded = [each.correct for each in codings]
    return CredibilityResponse(
        manipulation=stored.manipulation,
        condition=stored.condition,
        trial=stored.trial,
        readout=stored.readout,
        p_correct=stored.p_correct,
        coded=coded,
        **_outcome(stored),
    )


def _outcome(stored: Response) -> dict[str, Any]:
    """A provider's error may quote the prompt."""
    error = None if stored.error is None else "The call failed."
    return {"error": error, "finish": stored.finish, "served_by": stored.served_by}
