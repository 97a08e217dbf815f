"""What a study would take and what it could show, worked out without calling a model."""

from windvane.runs.planning.plan import estimate

__all__ = ["estimate"]
