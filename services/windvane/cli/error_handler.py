"""How a command's failure reaches the person who typed it: one message and a status."""

import gc
import logging
import os
import sys
from collections.abc import Coroutine
from typing import Any

import uvloop

from windvane.chassis.telemetry import telemetry
from windvane.cli.exit_status import Exit
from windvane.cli.terminal import print_error
from windvane_api import ProblemError

log = logging.getLogger(__name__)


def run_to_exit(work: Coroutine[Any, Any, Exit | None], process_name: str) -> Exit:
    if not os.getenv("WINDVANE_LOG_LEVEL"):
        logging.getLogger().addHandler(logging.NullHandler())  # Else Python prints tracebacks.
    gc.set_threshold(20_000)  # Most of what a call allocates is gone by then, and is never walked.
    sys.setswitchinterval(0.001)  # The event loop waits this long for a thread, at each event.
    try:
        with telemetry(process_name):
            return uvloop.run(work) or Exit.OK
    except Exception as error:
        return _report_error(error)


def _report_error(error: BaseException) -> Exit:
    match error:
        case BaseExceptionGroup(exceptions=[first, *_]):
            return _report_error(first)
        case ProblemError(problem=problem):
            for each in (problem.detail, *problem.others):
                print_error(each)
            return Exit.UNFINISHED if problem.retryable else Exit.BAD_INPUT
        case BrokenPipeError():  # `--out` named a pipe, whose reader has left.
            return Exit.UNFINISHED
        case OSError(filename=str() as file):
            print_error(f"{file}: {error.strerror}. Check the path and its permissions.")
            return Exit.BAD_INPUT
    # Python's own status for a crash is 1, which a pipeline would read as a failed gate.
    log.error("A command failed", exc_info=error)
    print_error(f"Windvane failed ({error!r}). Please report it: WINDVANE_LOG_LEVEL=debug shows more.")
    return Exit.UNFINISHED
