"""A group-sequential design: how a study that may stop early shares its 5% of errors among its looks.

The shares add up (Bonferroni), so they hold however the looks depend on each other. Most is kept for the
last look, as Haybittle and Peto do, so that a study which runs to its end loses little.
"""

from contextlib import AbstractContextManager

from windvane.scoring.statistics import ALPHA, Level, at_level
from windvane_api.analysis import StudyKind
from windvane_api.looks import Look, planned_looks
from windvane_api.problems import invalid

_EARLY_ALPHA = ALPHA / 5


def at_look(kind: StudyKind, look: Look | None) -> AbstractContextManager[None]:
    """Within it, every interval and every adjusted p is that of this look."""
    looks = planned_looks(kind, look.planned) if look else []
    if look and look.asked not in looks:
        cause = f"a study of {look.planned:,} has no look after {look.asked:,}."
        raise invalid(cause, f"Look after {', '.join(map(str, looks))}.", path=("look", "asked"))
    if not look or len(looks) == 1:
        return at_level(Level())
    if not look.is_early:
        return at_level(Level(ALPHA - _EARLY_ALPHA, ALPHA - _EARLY_ALPHA))
    # The grader's error rates are the same at every look, so looking again gives them no new chance.
    return at_level(Level(_EARLY_ALPHA / (len(looks) - 1), grader_alpha=_EARLY_ALPHA))
