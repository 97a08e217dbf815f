"""Tells a wrong `context_path` from an application that leaves its field out when it retrieves nothing."""

import asyncio
from math import inf
from time import monotonic

from windvane.gateway.protocols.application import describe_fields
from windvane.gateway.protocols.base import ProviderReply
from windvane.gateway.protocols.errors import ProviderError

_REMEMBERED_S = 600  # A new release of the application may have dropped the field.
_MIN_WAIT_S, _MAX_WAIT_S = 0.5, 10


class ContextFields:
    """The fields of an application's latest reply that held a context."""

    def __init__(self, path: str | None) -> None:
        self._path = path
        self._fields: set[str] = set()
        self._seen_at = -inf

    async def check(self, reply: ProviderReply, latency_s: float) -> None:
        if reply.context:
            self._fields, self._seen_at = set(reply.fields), monotonic()
        if not reply.lacks_context_path or self._only_omits_it(reply):
            return
        await asyncio.sleep(min(max(latency_s, _MIN_WAIT_S), _MAX_WAIT_S))  # For the calls beside this one.
        if not self._only_omits_it(reply):
            summary = f"sent nothing at `context_path` {self._path!r}"
            raise ProviderError("context_path_unmatched", summary, describe_fields(reply.fields))

    def _only_omits_it(self, reply: ProviderReply) -> bool:
        return monotonic() - self._seen_at < _REMEMBERED_S and self._fields.issuperset(reply.fields)
