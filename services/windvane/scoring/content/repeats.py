"""Numbers the answers that state no `repeat`, as they stream in."""

from collections import defaultdict

from windvane_api.responses import ContentResponse
from windvane_api.wire import Count

_UNSTATED = -1
_AFTER_ALL_STATED = 2**30
_FREE, _GIVEN, _STATED = range(3)  # What has become of a wording's repeat 0.
_BLOCK = 256  # Questions whose states share an array, so that a million answers take a few megabytes.


class PostedResponse(ContentResponse, kw_only=True):
    repeat: Count = _UNSTATED


class RepeatNumbers:
    """The first such answer to a wording is repeat 0. The others follow those that state their number."""

    def __init__(self) -> None:
        self._states = defaultdict[object, bytearray](lambda: bytearray(_BLOCK))
        self._further = _AFTER_ALL_STATED

    def number(self, response: ContentResponse, question: int) -> None:
        """Two that state the same stay as they are, to be refused."""
        if response.repeat > 0:
            return
        block, at = divmod(question, _BLOCK)
        states = self._states[response.model, response.origin, response.variant, block]
        before, is_stated = states[at], response.repeat == 0
        states[at] = _STATED if is_stated else before or _GIVEN
        if before == _GIVEN or (before == _STATED and not is_stated):
            self._further += 1
            response.repeat = self._further
        else:
            response.repeat = 0
