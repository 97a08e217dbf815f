"""When a study that may stop early looks at its gate."""

from typing import Annotated

from msgspec import Meta

from windvane_api import limits
from windvane_api.analysis import StudyKind
from windvane_api.wire import Strict

# A stored run is scored again at the look where it stopped, so these must never change.
_FIRST_LOOK: dict[StudyKind, int] = {"content": 20, "credibility": 10}
_GROWTH = 1.5
_LATEST_SHARE = 0.8  # A later look would save too little.

UNITS: dict[StudyKind, str] = {"content": "questions", "credibility": "histories of each condition"}
Units = Annotated[
    int, Meta(ge=1, le=limits.QUESTIONS, description="Questions, or trials for each condition.")
]


def planned_looks(kind: StudyKind, planned: int) -> list[int]:
    """After how many questions, or trials for each condition. The last look is at the study's end."""
    looks: list[int] = []
    while (asked := round(_FIRST_LOOK[kind] * _GROWTH ** len(looks))) <= _LATEST_SHARE * planned:
        looks.append(asked)
    return [*looks, planned]


class Look(Strict, kw_only=True):
    """One look at a study that is asked in a random order: so many units are `asked` of those `planned`."""

    asked: Units
    planned: Units

    @property
    def is_early(self) -> bool:
        return self.asked < self.planned


AtLook = Annotated[
    Look | None, Meta(description="Where a study may stop early: its intervals then hold at all its looks.")
]
StoppedEarly = Annotated[
    bool, Meta(description="It ended before every trial was asked, with its gate settled.")
]
