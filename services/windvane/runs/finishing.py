"""The jobs at a run's end: its score, and keeping that score current."""

from windvane.runs import results
from windvane.runs.budget import budget_stop
from windvane.runs.grading import grade_outdated
from windvane.runs.jobs import Outcome, Score, Start, Stop, Then
from windvane.runs.store import marks, responses
from windvane.runs.turn import Turn


async def score(turn: Turn, job: Score) -> Outcome:
    db = turn.backend.db
    unfinished = job.back_to is None and await responses.any_to_ask(db, turn.run)
    if unfinished and not turn.run.budget_spent:
        return Then([Start()])  # The budget was raised just as the lanes ran into it.
    await grade_outdated(turn, range(turn.run.total), with_judge=True)
    unjudged = await marks.count_provisional(db, turn.run)
    if unjudged and not turn.run.budget_spent:
        return Then([job])  # A person corrected one of them at the same moment.
    if turn.run.unasked < turn.run.total:
        await results.refresh(turn)

    if job.back_to and job.back_to.status != "succeeded":
        return job.back_to
    if unfinished or unjudged:
        return budget_stop(turn.run)
    if turn.run.answered == 0:
        (first,) = await responses.read(db, turn.run, [0])
        return Stop("failed", f"All {turn.run.failed:,} trials failed. The first one: {first.error}")
    return Stop("succeeded")


async def refresh(turn: Turn) -> Outcome:
    if results.has_result(turn.run) and not turn.run.scored:
        await results.refresh(turn)
    return Then()
