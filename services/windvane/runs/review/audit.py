"""A run's audit: the draw, which of its grades count, and what carries over to later runs."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import accumulate

import msgspec
from msgspec.structs import replace

from windvane.chassis.seeds import derive_seed
from windvane.runs.backend import JobContext
from windvane.runs.review.grades import take_back
from windvane.runs.store import audits, marks, responses, runs, studies
from windvane.runs.store.audits import Draw
from windvane_api.audits import Audit, JudgeAudits
from windvane_api.grading import GradeRequest
from windvane_api.responses import ContentResponse
from windvane_api.studies import Subject

_LEAST_GRADED = 0.9
_JUDGED_AT_ONCE = 32
_CORRECTED = b'"by":"person"'


async def next_to_check(context: JobContext, start: int, limit: int) -> list[tuple[int, int]]:
    """The rank in the draw and the number of each reply that still needs a person, from the rank `start`."""
    db, run = context.backend.db, context.run
    await audits.draw_more(
        db, run, range(run.total), max(limit - len(_waiting(await audits.draws(db, run), start)), 0)
    )
    return _waiting(await audits.draws(db, run), start)[:limit]


def _waiting(draws: Sequence[Draw], start: int) -> list[tuple[int, int]]:
    return [(rank, each.number) for rank, each in enumerate(draws) if rank >= start and not _is_graded(each)]


def _is_graded(draw: Draw) -> bool:
    found = draw.marked.marks
    return found is not None and all(each.by == "person" for each in found.parts or found.claims or ())


async def audited_lines(context: JobContext) -> dict[int, bytes]:
    """By number, each audited reply as scoring takes it: its first grades, and the audit's beside them."""
    draws = await audits.draws(context.backend.db, context.run)
    lines = {
        each.number: replace(each.marked, audit=each.judge_grades, audited_by="judge")
        for each in draws
        if each.judge_grades
        and len(each.judge_grades) == len(context.trials.question(each.marked.question).parts)
    }
    counted = {each.number: each.marked for each in _counted(draws)}
    began = min(
        (each.corrections[0].created_at for each in counted.values() if each.corrections), default=None
    )
    if began:
        async for number, row in marks.rows(
            context.backend.db, context.run, range(context.run.total), holding=_CORRECTED
        ):
            if number in counted or (row.corrections and row.corrections[0].created_at >= began):
                lines[number] = replace(_before_and_after(row), picked=number not in counted)
    return {number: msgspec.json.encode(line) for number, line in lines.items()}


def _counted(draws: Sequence[Draw]) -> list[Draw]:
    """The start of the draw, as far as nearly all of it is graded. Replies picked out of it are no sample."""
    graded = list(accumulate(map(_is_graded, draws)))
    end = max((rank for rank, count in enumerate(graded, 1) if count >= _LEAST_GRADED * rank), default=0)
    return [each for each in draws[:end] if _is_graded(each)]


def _before_and_after(marked: ContentResponse) -> ContentResponse:
    if (after := marked.marks) is None:
        return marked
    line = replace(marked, marks=(before := replace(after)), corrections=list(marked.corrections))
    take_back(line, before)
    line.audit = [part.correct if part.by == "person" else None for part in after.parts]
    if after.claims:
        line.audit_claims = [claim.supported if claim.by == "person" else None for claim in after.claims]
        if None in line.audit_claims:  # Those that someone picked are no sample.
            line.audit_claims, before.claims = None, after.claims
    return line


async def audit_by_judge(context: JobContext) -> bool:
    """Have the judge grade the first of each model's draw. False where the budget ran out before that.

    At an early look it is at most one for each question so far, so that later ones get their share.
    """
    wanted, db = context.trials.study.analysis.audit, context.backend.db
    look = context.trials.look(context.run.look_at)
    # Where a run stops must not depend on its id.
    seed = derive_seed(context.trials.study.seed, "audit") if look else None
    for span in context.trials.spans() if wanted and context.trials.content else ():
        size = wanted.size if wanted else 0
        size = min(size, look.asked) if look and look.is_early else size
        drawn = sum(each.number in span for each in await audits.draws(db, context.run))
        await audits.draw_more(db, context.run, span, max(size - drawn, 0), seed)
        own = [each for each in await audits.draws(db, context.run) if each.number in span][:size]
        waiting = sorted(each.number for each in own if each.judge_grades is None)
        while waiting:
            if context.run.budget_spent:
                return False
            waiting = waiting[await _judge(context, waiting[:_JUDGED_AT_ONCE]) :]
    return True


async def _judge(context: JobContext, numbers: list[int]) -> int:
    """Returns how many it took on: long replies are read fewer at a time."""
    backend, run, trials = context.backend, context.run, context.trials
    page = await responses.read(backend.db, run, numbers)
    replies = [ContentResponse(question=each.question or "", text=each.text or "") for each in page]
    request = GradeRequest.for_page(replies, trials.question, None, trials.study.analysis)
    request.idempotency_scope = f"{run.id}:audit:{run.edition}:{numbers[0]}"
    found = await backend.scoring.post("/v1/grades/audit", request, JudgeAudits)
    async with backend.lock_run(run) as (connection, _):
        await audits.save_judge_grades(
            connection, run, zip(numbers, (each or [] for each in found.audits), strict=False)
        )
        context.record_progress(await runs.record_change(connection, run, found.judge_spend))
        if found.warnings:
            await studies.set_grading_warnings(connection, run, found.warnings)
    return len(page)


async def setups(context: JobContext) -> dict[str, str]:
    """For each model, a hash of all that must stay the same for its audit to carry over."""
    study, grader = context.trials.study, await marks.grader(context.backend.db, context.run)

    def setup(subject: Subject) -> str:
        prompt = replace(study.design_for(subject), questions=[], document=None, repeats=1, variant_repeats=1)
        parts = [subject.model, study.params_for(subject), prompt, context.trials.document_hash]
        parts += [grader, study.analysis.judge, study.analysis.checker or None]
        return blake2b(msgspec.json.encode(parts, order="sorted"), digest_size=12).hexdigest()

    return {subject.id: setup(subject) for subject in study.subjects}


async def earlier_audits(context: JobContext) -> list[Audit]:
    """Scoring drops those of another served model."""
    backend, found = context.backend, []
    for model, setup in (await setups(context)).items():
        for run, audit in await audits.earlier(backend.db, context.run, context.series, setup):
            if context.trials.outline.shares_series((await backend.trial_index(run)).outline):
                found.append(replace(audit, model=model))
    return found
