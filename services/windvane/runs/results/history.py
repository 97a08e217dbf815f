"""Runs as lists and series show them."""

import msgspec

from windvane.runs.backend import Backend, JobContext
from windvane.runs.results.series import find_series, load_member
from windvane.runs.store import runs
from windvane.runs.store.overviews import About, Figures
from windvane.runs.store.runs import RunRow
from windvane_api.problems import ProblemError
from windvane_api.runs import Result, Series, SeriesRun

_MOST_RUNS = 200


async def with_overview(backend: Backend, run: RunRow) -> RunRow:
    """A run that was stored without one gets it now."""
    if run.about is not None:
        return run
    try:
        about = About.of((await backend.trial_index(run)).study)
    except ProblemError:  # It was deleted just now.
        return run
    stored = await runs.current_result(backend.db, run)
    figures = Figures.of(msgspec.json.decode(stored, type=Result)) if stored else None
    return await runs.add_overview(backend.db, run, about, figures) or run


async def series_of(context: JobContext) -> Series:
    backend, ours = context.backend, context.trials.outline
    members, asked = [], About.of(context.trials.study).questions_hash
    team = context.run.team
    for run in reversed(await runs.newest(backend.db, name=context.series, team=team, limit=_MOST_RUNS)):
        if run.joins_series and run.kind == ours.kind and await _shares_series(context, run, asked):
            run = await with_overview(backend, run)
            found = msgspec.json.decode(run.figures, type=Figures) if run.figures else Figures([], {})
            members.append(
                SeriesRun(run=run.to_wire(), figures=found.figures, served_models=found.served_models)
            )
    baselines = await find_series(backend, team, context.series, ours, None)
    return Series(
        name=context.series,
        runs=members,
        last_passed=baselines.last_passed.run.id if baselines else None,
        reference_run=baselines.reference.run.id if baselines else None,
    )


async def _shares_series(context: JobContext, run: RunRow, questions_hash: str) -> bool:
    """Most runs of a series ask the very same, which spares reading their studies."""
    if (
        questions_hash
        and run.about
        and msgspec.json.decode(run.about, type=About).questions_hash == questions_hash
    ):
        return True
    member = await load_member(context.backend, run)
    return member is not None and context.trials.outline.shares_series(member.outline)
