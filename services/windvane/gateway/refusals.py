"""Parameters that a model refuses: seen in its error, left out from then on, and always reported."""

import re
from collections.abc import Hashable

from windvane.gateway.failures import FailedAttemptError
from windvane.gateway.protocols.shapes import Ask

_REFUSING = re.compile(
    "unsupported|n[o']t support|no longer support|deprecated|not (enabled|permitted|allowed|available)"
    "|unknown (field|name|param)|unrecogni[sz]ed|cannot both|only the default|may only be set",
    re.IGNORECASE,
)
# A field of `Ask`, and its names on the wire. Where an error names two, the first one here gives way.
_NAMES = {
    "continuation_flags": "continue_final_message|add_generation_prompt",
    "max_tokens_field": "max_tokens",
    "top_tokens": "(top_|response_?)?logprobs",
    "top_p": "top_?p",
    "temperature": "temperature",
    "stop": "stop(_?sequences)?",
    "seed": "seed",
}
_PREFIX_REFUSED = re.compile("prefill|(must end with|last message must be).{0,20}user", re.IGNORECASE)
_MOST_KEPT = 1000

Changes = dict[str, object]


def changes_after(failure: FailedAttemptError, ask: Ask) -> Changes:
    """What to change in a rejected call for the model to take it. Nothing, if the error does not say."""
    if failure.code != "upstream_rejected" or not _REFUSING.search(failure.said):
        return {}
    for field, names in _NAMES.items():
        named = re.search(rf"\b({names})\b", failure.parameter or failure.said, re.IGNORECASE)
        if named and (changes := _without(field, ask)):
            return changes
    return {}


def _without(field: str, ask: Ask) -> Changes:
    if field == "continuation_flags":
        return {field: False} if ask.prefix and ask.continuation_flags else {}
    if field == "max_tokens_field":  # The limit itself is never dropped: it guards the bill.
        return (
            {field: "max_completion_tokens"}
            if ask.max_tokens and ask.max_tokens_field == "max_tokens"
            else {}
        )
    return {field: None} if getattr(ask, field) is not None else {}


def refuses_prefix(failure: FailedAttemptError, ask: Ask) -> bool:
    return bool(ask.prefix and failure.code == "upstream_rejected" and _PREFIX_REFUSED.search(failure.said))


def kind_of(ask: Ask) -> Hashable:
    """Calls of one kind are refused alike. A model may take one temperature and not another."""
    given = (bool(ask.max_tokens), bool(ask.stop), ask.seed is not None, bool(ask.prefix))
    return ask.model, ask.temperature, ask.top_p, ask.top_tokens, given


class Refusals:
    """The changes that made each kind of call work at one provider."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Changes] = {}

    def known(self, kind: Hashable) -> Changes:
        return self._known.get(kind, {})

    def remember(self, kind: Hashable, changes: Changes) -> None:
        if kind not in self._known and len(self._known) >= _MOST_KEPT:
            del self._known[next(iter(self._known))]
        self._known[kind] = changes
