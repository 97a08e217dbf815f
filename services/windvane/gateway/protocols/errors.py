"""Classifies a provider's errors. `calls/retry_policy.py` decides which of them are retried."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from windvane.formats.outcomes import finish_of_error, finish_of_reason
from windvane.gateway.protocols.lenient_json import at, count_at, items_at, parse, text_at
from windvane.gateway.protocols.retry_after import read_retry_after
from windvane_api.generations import Finish, Usage

ErrorCode = Literal[
    "context_overflow",
    "context_path_unmatched",
    "images_unsupported",
    "prefix_unsupported",
    "quota_exhausted",
    "reply_too_large",
    "unknown_model",
    "upstream_auth",
    "upstream_certificate",
    "upstream_rate_limited",
    "upstream_redirect",
    "upstream_rejected",
    "upstream_timeout",
    "upstream_unavailable",
]

_QUOTA_LABELS = re.compile(
    "insufficient_quota|credit_balance_exhausted|billing_not_active|billing_error|PerDay"
    "|spend_limit_(exceeded|reached)"
)
# The bare word "quota" is missing on purpose: providers also use it for a limit by the minute.
_QUOTA_MESSAGE = re.compile("spend limit|specified API usage limits|credit balance", re.IGNORECASE)
_OVERFLOW = re.compile(
    "context_length_exceeded|exceed_context_size|maximum context length|(prompt|input) is too long"
    "|exceeds? (the )?(available )?context (limit|size|length|window)"
    "|exceeds the maximum number of tokens allowed|Trying to keep the first"
    r"|`inputs` (tokens \+ `max_new_tokens` must be|must have less than)",
    re.IGNORECASE,
)
# Bedrock and OpenRouter say it with a 400.
_NO_SUCH_MODEL = re.compile(
    "model identifier is invalid|on-demand throughput isn.t supported|not a valid model ID"
)
# An error inside a 200 may carry a name where its status would be.
_STATUS_OF_LABEL = {
    "rate_limit": 429,
    "overloaded": 529,
    "authentication_error": 401,
    "invalid_api_key": 401,
    "invalid_request": 400,
}
_TRANSIENT_STATUSES = (408, 409, 424)
_DOWN_STATUSES = (502, 503, 504, 529)
_NEVER_THE_MODEL = (401, 402, 429)  # These are about the account, whatever their words.


@dataclass(eq=False)
class ProviderError(Exception):
    """One attempt that gave no answer."""

    code: ErrorCode
    summary: str  # Completes the sentence "The provider ...".
    message: str = ""  # The provider's own words, which may hold a key.
    retry_after_s: float | None = None
    should_retry: bool | None = None  # From `x-should-retry`, or True once a rejected parameter is dropped.
    server_down: bool = False  # The server says that it is not serving, or nothing listens there.
    unsent: bool = False  # No connection was made, so the prompt cannot be at fault.
    parameter: str | None = None
    finish: Finish | None = None  # The error only says that the model refused, or was cut off.
    generated: bool = False  # The model ran, so its server is up.
    usage: Usage | None = None  # What the provider counted all the same.
    remedy: str | None = None  # In place of the one that its code has.


def malformed_reply(why: str, message: str = "") -> ProviderError:
    return ProviderError("upstream_unavailable", f"sent a reply that cannot be used: {why}", message)


def read_finish(reason: object, text: str) -> Finish:
    """Raises where the reply ended in a failure, or in a way that is not known."""
    if finish := finish_of_reason(None if reason is None else str(reason), text):
        return finish
    raise ProviderError(
        "upstream_unavailable",
        "ended its reply without an answer",
        f"finish reason: {reason or 'none'}",
        generated=True,
        remedy="Try again, or look that reason up in the provider's manual.",
    )


def read_error(status: int, headers: Mapping[str, str], body: bytes) -> ProviderError:
    """What a reply with any status but 2xx means."""
    error = _unwrapped(parse(body))
    message = _message(error) or body.decode(errors="replace")
    return _classify(status, f"answered {status}", headers, error, message)


def raise_embedded_error(body: Any, headers: Mapping[str, str] | None = None) -> None:
    """Raise the error that a reply holds in spite of its 200, if it holds one."""
    if error := at(body, "error"):
        labels = _labels(error)
        named = (status for label, status in _STATUS_OF_LABEL.items() if label in labels)
        code = count_at(error, "code") or text_at(error, "code")
        status = int(code) if re.fullmatch(r"[45]\d\d", str(code)) and code else next(named, 500)
        raise _classify(status, "sent an error inside a 200", headers or {}, error, _message(error) or labels)


def _classify(
    status: int, summary: str, headers: Mapping[str, str], error: Any, message: str
) -> ProviderError:
    advice = headers.get("x-should-retry")
    labels = _labels(error)
    if relayed := _relayed(error):
        labels = f"{labels} {_labels(relayed)}"
        message = f"{message}: {_message(relayed) or relayed}"
    return ProviderError(
        _code(status, labels, message, "retry-after" in headers),
        summary,
        message,
        retry_after_s=read_retry_after(headers, error, time.time()),
        should_retry=advice == "true" if advice else None,
        server_down=status in _DOWN_STATUSES,
        parameter=text_at(error, "param") or text_at(relayed, "param"),
        finish=None if status in _NEVER_THE_MODEL else finish_of_error(labels, message),
    )


def _relayed(error: Any) -> Any:
    """OpenRouter passes on the error of the provider behind it, as text or as JSON."""
    raw = at(error, "metadata", "raw")
    return _unwrapped(parse(raw.encode()) or raw if isinstance(raw, str) else raw)


def _unwrapped(body: Any) -> Any:
    body = at(body, 0) or body  # Some of Google's routes wrap the error in a list.
    return at(body, "error") or body


def _code(status: int, labels: str, message: str, has_retry_after: bool) -> ErrorCode:
    if 300 <= status < 400:
        return "upstream_redirect"
    if _QUOTA_LABELS.search(labels) or (status < 500 and _QUOTA_MESSAGE.search(message)):
        return "quota_exhausted"
    if status == 402:
        return "upstream_rate_limited" if has_retry_after else "quota_exhausted"
    if status in (401, 403) or "API_KEY_INVALID" in labels:
        return "upstream_auth"
    if status == 429:
        return "upstream_rejected" if "Request too large" in message else "upstream_rate_limited"
    if _OVERFLOW.search(f"{labels} {message}"):
        return "context_overflow"
    if status == 404 or "model_not_found" in labels or _NO_SUCH_MODEL.search(message):
        return "unknown_model"
    return "upstream_unavailable" if status >= 500 or status in _TRANSIENT_STATUSES else "upstream_rejected"


def _message(error: Any) -> str:
    places = ((), ("message",), ("Message",), ("detail",))
    return next(filter(None, (text_at(error, *place) for place in places)), "")


def _labels(error: Any) -> str:
    """An error's machine-readable codes, which are more reliable than its message."""
    labels = [text_at(error, "code"), text_at(error, "type"), text_at(error, "details", "error_code")]
    labels += [text_at(error, "innererror", "code"), text_at(error, "metadata", "error_type")]
    if at(error, "metadata", "flagged_input") is not None or items_at(error, "metadata", "reasons"):
        labels.append("flagged_input")  # OpenRouter's moderation has no code but its 403.
    for detail in items_at(error, "details"):
        labels.append(text_at(detail, "reason"))
        labels += [text_at(violation, "quotaId") for violation in items_at(detail, "violations")]
    return " ".join(filter(None, labels))
