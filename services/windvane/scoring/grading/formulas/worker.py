"""The process in which math-verify works: one JSON line in, one out. It ends itself if one takes long."""

import faulthandler
import json
import logging
import sys
from contextlib import suppress
from typing import Any

from math_verify import LatexExtractionConfig, LatexNormalizationConfig, parse, verify

_TIME_LIMIT_S = 5
# With `units`, the last letters of `2ab` would be dropped as one.
_LATEX = LatexExtractionConfig(
    normalization_config=LatexNormalizationConfig(malformed_operators=True, nits=True, units=False)
)


def _parse(latex: str) -> Any:
    """By LaTeX's grammar alone: math-verify's reader of plain expressions calls `eval`."""
    return parse(f"$${latex}$$", [_LATEX], "no_fallback", "first_match", parsing_timeout=0)[0]


def _answer(formula: str, key: str | None) -> bool | str:
    if key is not None:
        return bool(verify(_parse(key), _parse(formula), allow_set_relation_comp=True, timeout_seconds=None))
    value = _parse(formula).doit().evalf(30)
    return str(value) if value.is_Float or value.is_zero else False


if __name__ == "__main__":
    logging.disable()
    for line in sys.stdin:
        faulthandler.dump_traceback_later(_TIME_LIMIT_S, exit=True)  # Unlike a signal, it also stops C code.
        answer = None
        with suppress(Exception):  # SymPy raises errors of every type.
            answer = _answer(*json.loads(line))
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(answer), flush=True)
