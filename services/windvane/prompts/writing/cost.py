"""What writing should cost, and how many drafts a budget still allows."""

from collections.abc import Sequence
from math import ceil

from windvane.chassis.messages import utf8_length
from windvane_api.generations import Call, ModelCard, Spend, Usage
from windvane_api.plans import ModelPlan

_BYTES_PER_TOKEN = 4
_LEAST_BYTES_PER_TOKEN = 2
_REPLY_TOKENS = 120
_DRAFTS_PER_QUESTION = 1.5
_SEARCH_BYTES = 7_000  # The passages in which an answer is looked for.


def estimate(card: ModelCard, samples: Sequence[Call], count: int, searches: int) -> ModelPlan:
    """`searches` of the `count` questions take a second call."""
    prompt_bytes = count * sum(map(_size, samples)) / len(samples) + searches * _SEARCH_BYTES
    calls = ceil(_DRAFTS_PER_QUESTION * (count + searches))
    tokens = Usage(
        input_tokens=ceil(_DRAFTS_PER_QUESTION * prompt_bytes / _BYTES_PER_TOKEN),
        output_tokens=calls * _REPLY_TOKENS,
    )
    cost_usd = card.price.cost_usd(tokens, calls) if card.price else None
    return ModelPlan(model=card.model, trials=count, calls=calls, tokens=tokens, cost_usd=cost_usd)


def affordable(
    card: ModelCard,
    calls: Sequence[tuple[Call, bool]],
    max_tokens: int,
    spend: Spend | None,
    budget_usd: float,
) -> int:
    """How many of these calls, some with a search after them, fit even if each reply is the longest."""
    if card.price is None:
        return 0
    spent_usd = (spend and spend.cost_usd) or 0.0
    usual_usd = spent_usd / spend.calls if spend and spend.calls else 0.0
    for position, (call, searches) in enumerate(calls):
        for size in [_size(call), *[_SEARCH_BYTES] * searches]:
            most = Usage(input_tokens=size // _LEAST_BYTES_PER_TOKEN, output_tokens=max_tokens)
            spent_usd += max(usual_usd, card.price.cost_usd(most))
        if spent_usd > budget_usd:
            return position
    return len(calls) if spend else min(1, len(calls))  # The first shows what the provider counts.


def _size(call: Call) -> int:
    return sum(utf8_length(message.content) for message in call.messages)
