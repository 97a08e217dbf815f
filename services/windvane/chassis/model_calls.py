"""Many small calls that a service makes on its own account: to a judge, or to a paraphraser."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Generic, TypeVar

import msgspec

from windvane.chassis.pagination import batches
from windvane.chassis.service_client import ServiceClient
from windvane_api.generations import BatchCall, BatchOutcome, BatchRequest, Call, Params, Spend, Usage
from windvane_api.problems import Problem, ProblemError, invalid

T = TypeVar("T")

_NO_SUCH_MODEL = ("unknown_provider", "not_configured", "model_not_allowed", "unpriced_model")
_GATEWAY_UNAVAILABLE = ("service_unavailable", "database_unavailable", "queue_full")
NEEDS_OPERATOR = (
    "quota_exhausted",
    "upstream_auth",
    "upstream_certificate",
    "missing_key",
    "entailment_model_unavailable",
    "team_budget_spent",
    "model_not_allowed",
    "unpriced_model",
)
_SCOPE_CHARACTERS = 250  # With its digest, a key must fit a `Name`.


@dataclass(frozen=True)
class ModelAnswers(Generic[T]):
    answers: list[T | None]  # One for each prompt. None where the call failed or could not be read.
    spend: Spend
    problem: Problem | None  # That of the first call that failed.

    @property
    def first_failure(self) -> str | None:
        """Why an answer is missing, as a sentence."""
        if self.problem:
            return self.problem.detail
        return "Its reply was not in the form asked for." if self.spend.failed else None


async def ask_model(
    gateway: ServiceClient,
    model: str,
    prompts: Sequence[Call],
    read: Callable[[str], T | None],
    *,
    params: Params,
    scope: str | None,
) -> ModelAnswers[T]:
    """Ask each distinct prompt once, and `read` its reply. Within a `scope`, none is paid for twice.

    A failed call is counted, not raised. Only a model that cannot exist is an error, and within a scope
    a gateway that is down or full, a spent quota or a refused key, since the caller can then ask again
    for nothing.
    """
    calls = [_batch_call(prompt, model, params, scope) for prompt in prompts]
    distinct = list({call.id: call for call in calls}.values())
    requests = batches(distinct, lambda call: len(msgspec.json.encode(call)))
    outcomes = [outcome for batch in requests for outcome in await _send(gateway, batch)]
    generations = {outcome.id: outcome.generation for outcome in outcomes if outcome.generation}
    if any("system" in generation.refused_params for generation in generations.values()):
        cause = f"{model} would not get its instructions, since its `body` has no place for them."
        raise invalid(cause, 'Add "{{system}}" to it in the providers file.')
    answers = {call: read(generation.text) for call, generation in generations.items()}
    spend = Spend(
        calls=len(distinct),
        failed=len(distinct) - sum(answer is not None for answer in answers.values()),
        usage=total_usage([generation.usage for generation in generations.values()]),
        cost_usd=total_cost(paid.cost_usd for each in outcomes if (paid := each.generation or each.problem)),
    )
    problem = next((outcome.problem for outcome in outcomes if outcome.problem), None)
    return ModelAnswers([answers.get(call.id) for call in calls], spend, problem)


def add_spend(first: Spend | None, second: Spend | None) -> Spend | None:
    if first is None or second is None:
        return first or second
    return Spend(
        calls=first.calls + second.calls,
        failed=first.failed + second.failed,
        usage=total_usage([first.usage, second.usage]),
        cost_usd=total_cost([first.cost_usd, second.cost_usd]),
    )


def total_usage(usages: list[Usage]) -> Usage:
    return Usage(
        input_tokens=sum(usage.input_tokens for usage in usages),
        output_tokens=sum(usage.output_tokens for usage in usages),
        cached_input_tokens=sum(usage.cached_input_tokens for usage in usages),
        cache_write_tokens=sum(usage.cache_write_tokens for usage in usages),
    )


def total_cost(costs: Iterable[float | None]) -> float | None:
    """None where no call has a price."""
    known = [cost for cost in costs if cost is not None]
    return sum(known) if known else None


def _batch_call(prompt: Call, model: str, params: Params, scope: str | None) -> BatchCall:
    digest = blake2b(msgspec.json.encode((scope, model, params, prompt)), digest_size=16).hexdigest()
    key = f"{scope[:_SCOPE_CHARACTERS]}:{digest}" if scope else None
    return BatchCall(
        **msgspec.structs.asdict(prompt), id=digest, idempotency_key=key, model=model, params=params
    )


async def _send(gateway: ServiceClient, batch: list[BatchCall]) -> list[BatchOutcome]:
    """An outcome for each call, also where the gateway itself fails midway."""
    outcomes: dict[str, BatchOutcome] = {}
    stream_problem = None
    try:
        async with gateway.stream(
            "/v1/generations/batch", BatchRequest(requests=batch), BatchOutcome
        ) as groups:
            async for group in groups:
                outcomes |= {outcome.id: outcome for outcome in group}
    except ProblemError as error:
        stream_problem = error.problem
    ordered = [outcomes.get(call.id) or BatchOutcome(id=call.id, problem=stream_problem) for call in batch]
    fatal = _NO_SUCH_MODEL + (_GATEWAY_UNAVAILABLE + NEEDS_OPERATOR if batch[0].idempotency_key else ())
    for outcome in ordered:
        if outcome.problem and outcome.problem.code in fatal:
            raise ProblemError(outcome.problem)
    return ordered
