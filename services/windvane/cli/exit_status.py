"""Exit statuses, which pipelines gate on."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    GATE_INCONCLUSIVE = 3
    UNFINISHED = 4


def exit_for_gate(verdict: str | None) -> Exit:
    return {"fail": Exit.GATE_FAILED, "inconclusive": Exit.GATE_INCONCLUSIVE}.get(verdict or "", Exit.OK)
