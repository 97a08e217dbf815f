"""Tells the operator's destinations when a run ends or pauses. A caller can never name one."""
