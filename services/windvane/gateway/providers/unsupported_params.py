"""Parameters that a model rejects: seen in its error, left out from then on, and always reported."""

import re
from collections.abc import Hashable

from windvane.gateway.protocols.base import ProviderRequest
from windvane.gateway.protocols.errors import ProviderError

_UNSUPPORTED = re.compile(
    "unsupported|n[o']t support|no longer support|deprecated|not (enabled|permitted|allowed|available)"
    "|unknown (field|name|param)|unrecogni[sz]ed|cannot both|only the default|may only be set",
    re.IGNORECASE,
)
# A field of `ProviderRequest`, and its names on the wire. Where an error names two, the first is dropped.
_NAMES = {
    "continuation_flags": "continue_final_message|add_generation_prompt",
    "max_tokens_field": "max_tokens",
    "top_tokens": "(top_|response_?)?logprobs",
    "top_p": "top_?p",
    "temperature": "temperature",
    "stop": "stop(_?sequences)?",
    "seed": "seed",
}
_PREFIX_REJECTED = re.compile(
    r"pre-?fill|\bend(s|ing)? (with|in|on) .{0,20}(user|model|assistant)"
    r"|\b(last|final) (message|turn|role)\b.{0,60}(user|assistant)",
    re.IGNORECASE,
)
_CACHE_REJECTED = re.compile("cache_control|cache_breakpoint|cachePoint|prompt caching", re.IGNORECASE)
_SIGHT = r"(images?|image_url|input_image|vision|multi-?modal|mmproj)\b"
_IMAGES_REJECTED = re.compile(
    rf"(n[o']t|no endpoints found that) (support|accept)s? (the |for )?[`'\"]?{_SIGHT}"
    rf"|\b{_SIGHT}[`'\"]?( (inputs?|content|modality|blocks?))* (is |are )?"
    r"(not (supported|enabled|allowed)|only supported|unsupported)"
    rf"|(not an?|unknown variant|unsupported content (part )?type:?|data required for) [`'\"]?{_SIGHT}"
    r"|can(not|'t) (see|view|read|accept|handle|process) images|\bnon-vision\b"
    r"|\btext-only\b|at most 0 image|content[`'\"]? must be a string",
    re.IGNORECASE,
)
_MAX_ENTRIES = 1000

Overrides = dict[str, object]


def overrides_after(error: ProviderError, request: ProviderRequest) -> Overrides:
    """What to change in a rejected call for the model to take it. Nothing, if the error does not say."""
    if request.cache_marks and _CACHE_REJECTED.search(error.message):
        return {"cache_marks": None}  # Whatever the status: Bedrock's is a 403.
    if error.code != "upstream_rejected":
        return {}
    for field, names in _NAMES.items() if _UNSUPPORTED.search(error.message) else ():
        named = re.search(rf"\b({names})\b", error.parameter or error.message, re.IGNORECASE)
        if named and (overrides := _without(field, request)):
            return overrides
    # Servers that lack these say so in too many ways.
    return _without("json_schema", request) or _without("cache_marks", request)


def _without(field: str, request: ProviderRequest) -> Overrides:
    if field == "continuation_flags":
        return {field: False} if request.prefix and request.continuation_flags else {}
    if field == "max_tokens_field":  # The limit itself is never dropped: it guards the bill.
        can_rename = request.max_tokens and request.max_tokens_field == "max_tokens"
        return {field: "max_completion_tokens"} if can_rename else {}
    return {field: None} if getattr(request, field) is not None else {}


def rejects_prefix(error: ProviderError, request: ProviderRequest) -> bool:
    return bool(
        request.prefix and error.code == "upstream_rejected" and _PREFIX_REJECTED.search(error.message)
    )


def rejects_images(error: ProviderError, request: ProviderRequest) -> bool:
    """Whatever the status: llama.cpp says it with a 500, and OpenRouter with a 404."""
    return request.has_images() and bool(_IMAGES_REJECTED.search(error.message))


def cache_key(request: ProviderRequest) -> Hashable:
    """Calls with one key are rejected alike. A model may take one temperature and not another."""
    has = (bool(request.max_tokens), bool(request.stop), request.seed is not None, bool(request.prefix))
    return (
        request.model,
        request.temperature,
        request.top_p,
        request.top_tokens,
        bool(request.json_schema),
        bool(request.cache_marks),
        has,
    )


class UnsupportedParams:
    """The overrides that made each kind of call work at one provider."""

    def __init__(self) -> None:
        self._known: dict[Hashable, Overrides] = {}

    def overrides(self, key: Hashable) -> Overrides:
        return self._known.get(key, {})

    def remember(self, key: Hashable, overrides: Overrides) -> None:
        if key not in self._known and len(self._known) >= _MAX_ENTRIES:
            del self._known[next(iter(self._known))]
        self._known[key] = overrides
