"""From a caller's request to what a provider is asked, and from its answer to a generation."""

from collections.abc import Callable

import msgspec

from windvane.chassis.messages import merge_same_role
from windvane.gateway.failures import FailedAttemptError
from windvane.gateway.limits.lane import CHARACTERS_PER_TOKEN
from windvane.gateway.protocols.shapes import Answer, Ask, Json
from windvane.gateway.provider import Provider
from windvane.language.reasoning import split_reasoning
from windvane_api.generations import Generation, GenerationRequest, Price, ServedBy, Usage
from windvane_api.problems import invalid

SHORT_REPLY_TOKENS = 40

# These would change what is asked or the shape of the reply, whether or not this call sets them.
_RESERVED = frozenset(
    {"model", "messages", "prompt", "input", "contents", "stream", "n", "echo", "background"}
)
_SMALLEST_CUT_PROMPT = 1024  # Tokens: half of the smallest context that servers default to.


def make_ask(request: GenerationRequest, provider: Provider, model: str) -> Ask:
    if request.prefix and not provider.continues_prefix:
        raise invalid(
            f"prefix: {request.model} cannot continue a reply that was begun for it. Leave out `prefix`, "
            "or, in a study, choose the guided readout.",
            code="prefix_unsupported",
        )
    params = request.params
    return Ask(
        model=model,
        messages=merge_same_role(request.messages),
        provider=provider.entry,
        temperature=params.temperature,
        top_p=params.top_p,
        max_tokens=_max_tokens(request, provider, model),
        stop=params.stop or None,
        seed=request.seed,
        prefix=request.prefix or None,
        top_tokens=request.top_tokens,
    )


def _max_tokens(request: GenerationRequest, provider: Provider, model: str) -> int | None:
    if not request.short_reply:
        return request.params.max_tokens
    if request.top_tokens and request.prefix:
        return 1  # Only the next token is read, and a reply that has begun is past its reasoning.
    runs_on = SHORT_REPLY_TOKENS if provider.protocol.runs_on else None
    return request.params.max_tokens or provider.listed(model).short_reply_tokens or runs_on


def encode_body(body: Json, extra: Json | None) -> bytes:
    if extra and (reserved := sorted(_RESERVED.intersection(extra))):
        raise _replaces(reserved[0])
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
            raise _replaces(path + name)
    return merged


def _replaces(field: str) -> Exception:
    return invalid(f"params.extra: The gateway sets `{field}` itself. Remove it from `extra`.")


def characters(ask: Ask) -> int:
    return sum(len(message.content) for message in ask.messages) + len(ask.prefix or "")


def require_room(ask: Ask, context_tokens: int | None) -> None:
    """Refuse a prompt that cannot fit, for the sake of servers that would cut it without a word."""
    if context_tokens and _has_more_words(ask, context_tokens):
        what = f"has a context of {context_tokens:,} tokens, and the prompt has more words than that"
        raise FailedAttemptError("context_overflow", what)


def require_whole_prompt(ask: Ask, answer: Answer, context_tokens: int | None) -> None:
    """A word is at least one token, so a server that counted far fewer has cut the prompt."""
    counted = answer.input_tokens
    plausible = min(_SMALLEST_CUT_PROMPT, (context_tokens or 10**9) // 4)
    if counted >= plausible and _has_more_words(ask, counted * 1.25):
        raise FailedAttemptError(
            "context_overflow", f"cut the prompt to {counted:,} tokens without saying so"
        )


def _has_more_words(ask: Ask, limit: float) -> bool:
    texts = [message.content for message in ask.messages]
    gaps = sum(text.count(" ") + text.count("\n") + 1 for text in texts)
    return gaps > limit and sum(len(text.split(maxsplit=int(limit))) for text in texts) > limit


def refused_params(asked: Ask, sent: Ask, answer: Answer, lacks: tuple[str, ...]) -> list[str]:
    unused = {*lacks, *answer.ignored, *(() if answer.top_tokens else ("top_tokens",))}
    names = ("temperature", "top_p", "max_tokens", "stop", "seed", "top_tokens")
    return [
        name
        for name in names
        if getattr(asked, name) is not None and (name in unused or getattr(sent, name) is None)
    ]


def make_generation(
    answer: Answer,
    ask: Ask,
    price: Price | None,
    clean: Callable[[str], str],
    *,
    attempts: int,
    latency_s: float,
) -> Generation:
    """`clean` takes secrets out of a text."""
    inline, text = split_reasoning(answer.text)
    reasoning = "\n\n".join(filter(None, (answer.reasoning, inline)))
    tokens = answer.input_tokens, answer.output_tokens
    estimated = price is not None and not any(tokens) and answer.finish != "refusal"
    if estimated:
        tokens = characters(ask) // CHARACTERS_PER_TOKEN, len(text + reasoning) // CHARACTERS_PER_TOKEN
    for top in answer.top_tokens or ():
        top.token = clean(top.token)
    return Generation(
        text=clean(text),
        reasoning=clean(reasoning) or None,
        finish=answer.finish,
        usage=Usage(input_tokens=answer.input_tokens, output_tokens=answer.output_tokens),
        cost_usd=(tokens[0] * price.input + tokens[1] * price.output) / 1e6 if price else None,
        cost_estimated=estimated,
        served_by=ServedBy(
            model=answer.model and clean(answer.model),
            fingerprint=answer.fingerprint and clean(answer.fingerprint),
        ),
        attempts=attempts,
        latency_ms=round(latency_s * 1000, 1),
        top_tokens=answer.top_tokens and answer.top_tokens[: ask.top_tokens],
        context=answer.context and clean(answer.context),
    )
