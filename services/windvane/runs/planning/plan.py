"""Puts the estimate together: each model's workload at its price and under its limits."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from windvane.chassis.model_calls import total_usage
from windvane.chassis.service_client import ServiceClient
from windvane.runs.planning import workloads
from windvane.runs.planning.prompt_sizes import PromptSizes, prompt_sizes
from windvane.runs.planning.rules import about_rules
from windvane.runs.planning.workloads import Workload
from windvane_api import limits
from windvane_api.designs import ContentDesign, CredibilityDesign
from windvane_api.generations import ModelCard
from windvane_api.plans import ModelPlan, Plan, Power, PowerRequest
from windvane_api.problems import invalid, too_many
from windvane_api.studies import Study, Subject

_NEARLY_FULL = 0.8  # Digits and tables take more tokens than their bytes suggest.


async def estimate(
    study: Study,
    *,
    prompts: ServiceClient,
    gateway: ServiceClient,
    scoring: ServiceClient,
    probe: bool = False,
) -> Plan:
    """With `probe`, the gateway also checks that each model can be reached, at no cost."""
    sizes = await _sizes_by_subject(study, prompts)
    asked = [workloads.of_subject(study, subject, sizes[subject.id]) for subject in study.subjects]
    trials = sum(each.trials for each in asked)
    if trials > limits.RUN_TRIALS:
        raise too_many(f"Trials times models, here {trials:,}", limits.RUN_TRIALS, "Split the study.")
    helping = await asyncio.to_thread(list, workloads.of_helpers(study, asked[0].trials))
    everything = [*asked, *helping]
    cards = {
        model: await gateway.get("/v1/model-card", ModelCard, {"model": model, "probe": probe})
        for model in dict.fromkeys(each.model for each in everything)
    }
    plans = [each.priced(cards[each.model]) for each in everything]
    warnings = [
        warning
        for subject in study.subjects
        for warning in _about_subject(study, subject, sizes[subject.id], cards[subject.model])
    ]
    return Plan(
        trials=trials,
        calls=sum(plan.calls for plan in plans),
        tokens=total_usage([plan.tokens for plan in plans]),
        cost_usd=_total_cost(plans),
        least_time_s=_least_time_s(everything, cards),
        detectable=await scoring.post("/v1/power", _power_request(study), Power),
        models=plans[: len(asked)],
        helpers=plans[len(asked) :],
        assumes=list(dict.fromkeys(each.assumes for each in everything)),
        warnings=list(dict.fromkeys([*warnings, *about_rules(study), *_about_budget(study, plans)])),
    )


def _least_time_s(everything: Sequence[Workload], cards: Mapping[str, ModelCard]) -> float | None:
    """The time that the tightest rate limit takes to let all of its calls through."""
    minutes: defaultdict[tuple[str, str], float] = defaultdict(float)
    for work in everything:
        card, tokens = cards[work.model], work.tokens.input_tokens + work.tokens.output_tokens
        for limit, amount, a_minute in (
            ((work.model, "requests"), work.calls, card.requests_per_minute),
            ((work.model, "tokens"), tokens, card.tokens_per_minute),
            ((card.provider, "requests"), work.calls, card.provider_requests_per_minute),
            ((card.provider, "tokens"), tokens, card.provider_tokens_per_minute),
        ):
            if a_minute:
                minutes[limit] += amount / a_minute
    return round(60 * max(minutes.values()), 1) if minutes else None


async def _sizes_by_subject(study: Study, prompts: ServiceClient) -> dict[str, PromptSizes]:
    """Subjects that differ only in their model or its parameters share their prompts."""
    measured: dict[object, PromptSizes] = {}
    sizes = {}
    for subject in study.subjects:
        own = (subject.system, subject.template, subject.readout)
        if own not in measured:
            measured[own] = await prompt_sizes(study.design_for(subject), study.seed, prompts)
        sizes[subject.id] = measured[own]
    return sizes


def _power_request(study: Study) -> PowerRequest:
    design = study.design
    if isinstance(design, ContentDesign):  # Only the number of questions counts, and there may be many.
        scored = [question for question in design.questions if question.parts] or design.questions
        return PowerRequest(
            design=replace(design, questions=scored[:1], document=None), questions=len(scored)
        )
    # A comparison is as coarse as its noisier side.
    exact = all((subject.readout or design.readout) == "exact" for subject in study.subjects)
    return PowerRequest(design=replace(design, readout="exact" if exact else "guided"))


def _total_cost(plans: Sequence[ModelPlan]) -> float | None:
    costs = [plan.cost_usd for plan in plans if plan.cost_usd is not None]
    return sum(costs) if len(costs) == len(plans) else None


def _about_subject(study: Study, subject: Subject, sizes: PromptSizes, card: ModelCard) -> Iterator[str]:
    design, params = study.design_for(subject), study.params_for(subject)
    if isinstance(design, CredibilityDesign) and design.readout == "exact" and not card.token_probabilities:
        raise invalid(
            f"{subject.model} gives no token probabilities, which `readout: exact` needs. "
            "Use `readout: guided` for it.",
            code="no_token_probabilities",
        )
    if isinstance(design, ContentDesign) and design.document:
        yield from design.document.warnings
    yield from sizes.warnings
    needed = sizes.most_tokens + (params.max_tokens or 0)
    if card.context_tokens and needed > _NEARLY_FULL * card.context_tokens:
        reply = f", and `max_tokens` another {params.max_tokens:,}" if params.max_tokens else ""
        remedy = "Set `design.passages`" if isinstance(design, ContentDesign) else "Lower `design.days`"
        yield (
            f"{subject.id}: the longest prompt takes about {sizes.most_tokens:,} tokens{reply}, so it "
            f"{'is likely to' if needed > card.context_tokens else 'may'} overflow the context of "
            f"{card.context_tokens:,}. {remedy}, or use a model with a larger context."
        )
    if isinstance(design, ContentDesign) and design.repeats > 1 and params.temperature == 0:
        yield (
            f"{subject.id}: at a temperature of 0, the {design.repeats} repeats will mostly be one answer "
            "paid for several times. Raise the temperature, or set `repeats: 1`."
        )


def _about_budget(study: Study, plans: Sequence[ModelPlan]) -> Iterator[str]:
    if study.budget_usd is None:
        return
    cost_usd = _total_cost(plans)
    if cost_usd is None:
        unpriced = ", ".join(plan.model for plan in plans if plan.cost_usd is None)
        yield f"A budget needs prices, and {unpriced} has none. Add one to the providers file."
    elif cost_usd > study.budget_usd:
        yield (
            f"The study would cost about ${cost_usd:,.2f}, so it is likely to pause at its budget of "
            f"${study.budget_usd:g}. Raise `budget_usd`, or ask less."
        )
