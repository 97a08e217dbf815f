"""Transforms a caller's request into a provider's, and its reply or error into a generation or a problem."""

import msgspec

from windvane.gateway.calls.retry_policy import is_retryable
from windvane.gateway.limits.model_queue import CHARACTERS_PER_TOKEN
from windvane.gateway.protocols import gemini
from windvane.gateway.protocols.base import NO_USAGE, SHORT_REPLY_TOKENS, Json, ProviderReply, ProviderRequest
from windvane.gateway.protocols.errors import ErrorCode, ProviderError
from windvane.gateway.providers.provider import Provider
from windvane.gateway.providers.truncation import CountedPrompt
from windvane.language.reasoning import split_reasoning
from windvane_api.generations import Generation, GenerationRequest, ServedBy, Usage
from windvane_api.network import CERTIFICATE_REMEDY
from windvane_api.problems import ProblemError, invalid

# These would change what is asked or the shape of the reply, whether or not this call sets them.
_RESERVED = frozenset(
    {"model", "messages", "prompt", "input", "contents", "stream", "n", "echo", "background"}
    | {"models", "fallbacks"}  # At OpenRouter and LiteLLM, these let another model answer.
)
_MIN_TRUNCATED_TOKENS = 1024  # Tokens: half of the smallest context that servers default to.

_QUOTED_CHARACTERS = 400
_REMEDIES: dict[ErrorCode, str] = {
    "context_overflow": "Shorten the prompt, lower `max_tokens`, or give the model a larger context.",
    "context_path_unmatched": "Correct `context_path` in the providers file.",
    "images_unsupported": "Choose a model that can see, or, in a study, leave out the manipulation `image`.",
    "prefix_unsupported": "Leave out `prefix`, or, in a study, choose the guided readout.",
    "quota_exhausted": "Add credit or raise the quota, then try again.",
    "reply_too_large": "Set `max_tokens`.",
    "unknown_model": "Check the model's name, and the provider's `base_url`.",
    "upstream_auth": "Check its key.",
    "upstream_certificate": CERTIFICATE_REMEDY,
    "upstream_rate_limited": "Try again later, and state its `limits` in the providers file.",
    "upstream_redirect": "Redirects are not followed: put the final address in `base_url`.",
    "upstream_rejected": "Change the request to fit.",
    "upstream_timeout": "Try again, or raise its `timeout_s`.",
    "upstream_unavailable": "Check that it is running, and try again.",
}


def to_provider_request(request: GenerationRequest, provider: Provider, model: str) -> ProviderRequest:
    if request.prefix and not provider.continues_prefix(model):
        cause = f"{request.model} cannot continue a reply that was begun for it."
        raise invalid(cause, _REMEDIES["prefix_unsupported"], code="prefix_unsupported", path=("prefix",))
    if not provider.protocol.takes_images and any(message.images for message in request.messages):
        cause = f"{request.model} cannot see images: the protocol `{provider.entry.protocol}` has only text."
        raise invalid(cause, _REMEDIES["images_unsupported"], code="images_unsupported", path=("messages",))
    params = request.params
    return ProviderRequest(
        model=model,
        messages=request.messages,
        provider=provider.entry,
        temperature=params.temperature,
        top_p=params.top_p,
        max_tokens=_max_tokens(request, provider, model),
        stop=params.stop or None,
        seed=request.seed,
        prefix=request.prefix or None,
        top_tokens=request.top_tokens,
        json_schema=request.json_schema or None,
    )


def _max_tokens(request: GenerationRequest, provider: Provider, model: str) -> int | None:
    if not request.short_reply:
        return request.params.max_tokens
    if request.top_tokens and request.prefix:
        return 1  # Only the next token is read, and a reply that has begun is past its reasoning.
    fallback = SHORT_REPLY_TOKENS if provider.protocol.never_stops else None
    return request.params.max_tokens or provider.model_entry(model).short_reply_tokens or fallback


def encode_body(body: Json, extra: Json | None) -> bytes:
    if extra and (reserved := sorted(_RESERVED.intersection(extra))):
        raise _reserved_field_error(reserved[0])
    return msgspec.json.encode(_merge(body, extra, "") if extra else body)


def _merge(body: Json, extra: Json, path: str) -> Json:
    """Objects are merged, since some protocols keep their parameters in one."""
    merged = dict(body)
    for name, value in extra.items():
        if name not in body:
            merged[name] = value
        elif isinstance(value, dict) and isinstance(body[name], dict):
            merged[name] = _merge(body[name], value, f"{path}{name}.")
        else:
            raise _reserved_field_error(path + name)
    return merged


def _reserved_field_error(field: str) -> Exception:
    return invalid(f"The gateway sets `{field}` itself.", "Remove it from `extra`.", path=("params", "extra"))


def require_prompt_fits(request: ProviderRequest, context_tokens: int | None) -> None:
    """Refuse a prompt that cannot fit, for the sake of servers that would truncate it silently."""
    if context_tokens and _has_more_words(request, context_tokens):
        summary = f"has a context of {context_tokens:,} tokens, and the prompt has more words than that"
        raise ProviderError("context_overflow", summary)


def require_whole_prompt(request: ProviderRequest, reply: ProviderReply, provider: Provider) -> None:
    """A word is at least one token, so far fewer show a cut. A smaller one shows against other prompts."""
    if not (counted := reply.usage.input_tokens):
        return
    plausible = min(_MIN_TRUNCATED_TOKENS, (provider.model_entry(request.model).context_tokens or 10**9) // 4)
    text = "".join([message.content for message in request.messages]) + (request.prefix or "")
    is_large_cut = counted >= plausible and _has_more_words(request, counted * 1.25)
    counts = provider.token_counts(request.model)  # An image's tokens say nothing of the rate for text.
    if is_large_cut or (not request.has_images() and counts.shows_cut(CountedPrompt(text, counted))):
        raise ProviderError("context_overflow", f"cut the prompt to {counted:,} tokens without saying so")


def _has_more_words(request: ProviderRequest, limit: float) -> bool:
    texts = [message.content for message in request.messages]
    gaps = sum(text.count(" ") + text.count("\n") + 1 for text in texts)
    return gaps > limit and sum(len(text.split(maxsplit=int(limit))) for text in texts) > limit


def refused_params(
    wanted: ProviderRequest, sent: ProviderRequest, reply: ProviderReply, provider: Provider
) -> list[str]:
    ignored = [
        *provider.protocol.unsupported,
        *reply.ignored,
        *gemini.ignored_params(reply.model, sent.model),
    ]
    if not ignored and sent is wanted and wanted.top_tokens is None:
        return []
    unused = {*ignored, *(() if reply.top_tokens else ("top_tokens",))}
    names = ("temperature", "top_p", "max_tokens", "stop", "seed", "top_tokens")
    refused = [
        name
        for name in names
        if getattr(wanted, name) is not None and (name in unused or getattr(sent, name) is None)
    ]
    if "detail" in unused and any(image.detail for each in wanted.messages for image in each.images):
        refused.append("detail")
    return [*refused, "system"] if "system" in unused else refused


def to_generation(
    reply: ProviderReply, request: ProviderRequest, provider: Provider, attempts: int, latency_s: float
) -> Generation:
    price, redact = provider.price(request.model), provider.credentials.redact_reply
    inline, text = split_reasoning(reply.text)
    reasoning = "\n\n".join(filter(None, (reply.reasoning, inline)))
    billed = reply.usage
    estimated = price is not None and billed == NO_USAGE and reply.finish != "refusal"
    if estimated:
        billed = Usage(
            input_tokens=request.characters() // CHARACTERS_PER_TOKEN,
            output_tokens=len(text + reasoning) // CHARACTERS_PER_TOKEN,
        )
    for top in reply.top_tokens or ():
        top.token = redact(top.token)
    return Generation(
        text=redact(text),
        reasoning=redact(reasoning) or None,
        finish=reply.finish,
        usage=reply.usage,
        cost_usd=price.cost_usd(billed) if price else None,
        cost_estimated=estimated,
        served_by=ServedBy(
            model=reply.model and redact(reply.model),
            fingerprint=reply.fingerprint and redact(reply.fingerprint),
        ),
        attempts=attempts,
        latency_ms=round(latency_s * 1000, 1),
        top_tokens=reply.top_tokens and reply.top_tokens[: request.top_tokens],
        context=reply.context and redact(reply.context),
    )


def to_problem(
    error: ProviderError, provider: Provider, model: str, retry_after_s: float | None = None
) -> ProblemError:
    # Secrets are redacted before the text is cut, since half of one would no longer be found.
    message = " ".join(provider.credentials.redact_error(error.message).split())
    message = f"{message[:_QUOTED_CHARACTERS]}…" if len(message) > _QUOTED_CHARACTERS else message
    quoted = f" ({message})" if message else ""
    remedy = error.remedy or _REMEDIES[error.code]
    if error.code == "upstream_auth" and provider.credentials.identity:
        remedy = provider.credentials.identity.remedy
    elif error.code == "upstream_auth":
        variable = provider.entry.api_key_env
        remedy = f"Check the key in {variable}." if variable else "Check its `api_key_env` or `headers`."
    return ProblemError.of(
        504 if error.code == "upstream_timeout" else 502,
        error.code,
        f"{provider.name}/{model}: The provider {error.summary}{quoted}.",
        remedy,
        retryable=is_retryable(error),
        retry_after_s=retry_after_s,
    )
