"""A formula's value, and whether two are equal. The worker starts when it is first needed."""

import atexit
import json
import sys
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from threading import Lock

_lock = Lock()


def are_equal(latex: str, key: str) -> bool | None:
    """None if one of them cannot be read, or not in time."""
    answer = latex.replace(" ", "") == key.replace(" ", "") or _ask(latex, key)
    return None if answer is None else bool(answer)


def value_of(latex: str) -> Decimal | None:
    """None for all but a real number."""
    answer = _ask(latex, None)
    return Decimal(answer) if isinstance(answer, str) and len(answer) < 45 else None


@lru_cache(maxsize=4096)
def _ask(latex: str, key: str | None) -> object:
    with _lock:
        if _worker().poll() is not None:
            _stop()
        worker = _worker()
        assert worker.stdin
        assert worker.stdout
        with suppress(OSError, ValueError):
            print(json.dumps([latex, key]), file=worker.stdin, flush=True)
            return json.loads(worker.stdout.readline())
        _stop()
        return None


@cache
def _worker() -> Popen[str]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True)


@atexit.register
def _stop() -> None:
    if _worker.cache_info().currsize:
        _worker().kill()
        _worker().communicate()
        _worker.cache_clear()
