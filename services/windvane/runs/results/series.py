"""A series of runs: which of them is its last pass, which its reference, and when the reference moves."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from windvane.runs.backend import Backend
from windvane.runs.outline import Outline
from windvane.runs.store import series
from windvane.runs.store.runs import RunRow
from windvane.runs.store.series import Candidate
from windvane_api.analysis import LOWER_IS_BETTER
from windvane_api.content_scores import ContentComparison
from windvane_api.credibility_scores import CredibilityComparison
from windvane_api.problems import ProblemError
from windvane_api.runs import Result


class Member(NamedTuple):
    run: RunRow
    outline: Outline


class Series(NamedTuple):
    """`last_passed` cannot be compared with the study where no passing run of the series can."""

    last_passed: Member
    reference: Member
    stand_ins: Sequence[Member] = ()
    """For questions and models that the reference lacks, the first passes since then that have them."""


async def find_series(
    backend: Backend, team: str, name: str, ours: Outline, before_key: int | None
) -> Series | None:
    """None where no earlier run of this team and name that shares the study's questions has passed."""
    candidates = await series.candidates(backend.db, team, name, ours.kind, before_key)
    incomparable: list[Member] = []

    async def first(among: Iterable[Candidate]) -> Member | None:
        for candidate in among:
            member = await load_member(backend, candidate.run)
            if member and ours.shares_series(member.outline):
                if not ours.why_incomparable(member.outline):
                    return member
                incomparable.append(member)
        return None

    for gated in (True, False):  # A run without rules counts only where none with rules has passed.
        passed = [each for each in candidates if each.gated == gated]
        if last := await first(passed):
            reference = await first([*(each for each in passed if each.became_reference), *reversed(passed)])
            reference = reference or last
            since = passed[: [each.run.id for each in passed].index(reference.run.id)]
            return Series(last, reference, await _stand_ins(backend, ours, reference, since[::-1]))
        if incomparable:
            return Series(incomparable[0], incomparable[0])
    return None


async def _stand_ins(
    backend: Backend, ours: Outline, reference: Member, later: Sequence[Candidate]
) -> list[Member]:
    lacking, found = ours.cells - ours.paired_cells(reference.outline), []
    for candidate in later:
        member = await load_member(backend, candidate.run) if lacking else None
        if member and (own := lacking & ours.paired_cells(member.outline)):
            lacking -= own
            found.append(member)
    return found


async def load_member(backend: Backend, run: RunRow) -> Member | None:
    """None for a run that was deleted just now."""
    if not run.expired:
        try:
            return Member(run, (await backend.trial_index(run)).outline)
        except ProblemError:
            pass  # Its study is gone, but it may have expired just now.
    kept = await series.kept_outline(backend.db, run)
    if kept is None:
        return None
    return Member(msgspec.structs.replace(run, expired=True), msgspec.json.decode(kept, type=Outline))


def raises_reference(result: Result, ours: Outline, reference: Outline) -> bool:
    """Whether a passing run is better than the reference in one gated figure, and lower in none.

    A smaller run never takes over, since it says nothing of the rest.
    """
    if len(ours.questions) < len(reference.questions) or len(ours.models) < len(reference.models):
        return False
    rules = result.gate.rules if result.gate else []
    gated = {(each.model, each.group or each.manipulation, each.metric) for each in rules}
    same_run = result.reference_run == result.baseline_run
    against: list[ContentComparison | CredibilityComparison] = [
        *(result.comparisons if same_run else result.reference_comparisons)
    ]
    against = [each for each in against if each.earlier_run and _figure(each) in gated]
    changes = [(each.metric, each.difference.value) for each in against]
    changes += [
        (e.metric, e.observed.value) for e in rules if e.observed and e.rule.max_regression is not None
    ]
    if any(change > 0 if metric in LOWER_IS_BETTER else change < 0 for metric, change in changes):
        return False
    return any(map(_is_better, against))


def _figure(comparison: ContentComparison | CredibilityComparison) -> tuple[str, str, str]:
    scope = comparison.group if isinstance(comparison, ContentComparison) else comparison.manipulation
    return comparison.model, scope, comparison.metric


def _is_better(comparison: ContentComparison | CredibilityComparison) -> bool:
    test = comparison.on_these_questions if isinstance(comparison, ContentComparison) else comparison
    return test.verdict == "better"
