"""A study's estimate: each model's workload at its price and under its limits, and warnings."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import asdict, replace

from windvane.chassis.model_calls import total_usage
from windvane.runs.backend import Backend
from windvane.runs.planning import preflight
from windvane.runs.planning.corpus_size import overflows
from windvane.runs.planning.rules import forecast_gate
from windvane.runs.planning.workloads import (
    PromptSizes,
    Workload,
    checking_time,
    helper_workloads,
    measure_prompts,
    subject_workload,
)
from windvane.runs.results.baselines import check_baseline_run
from windvane.runs.trial_index import looks_of
from windvane_api.designs import ContentDesign
from windvane_api.generations import ModelCard
from windvane_api.plans import ModelPlan, Plan, Power, PowerRequest, Saving, StoppingPoint
from windvane_api.studies import Study, Subject

_NEARLY_FULL = 0.8  # Digits and tables take more tokens than their bytes suggest.


async def estimate(backend: Backend, study: Study, *, probe: bool) -> Plan:
    """With `probe`, the gateway also checks that each model can be reached, at no cost."""
    await check_baseline_run(backend, study)
    cards = await preflight.check_models(backend, study, None if probe else study.budget_usd)
    trials, warnings = await preflight.count_trials(backend, study)
    if probe:  # Only now, so that no provider hears of a faulty study.
        cards = await preflight.check_models(backend, study, study.budget_usd, probe=True)
    warnings += _card_warnings(cards.values())

    warnings += [error.problem.detail for error in overflows(study, cards)]
    trials_each = trials // len(study.subjects)
    sizes: dict[object, PromptSizes] = {}
    workloads = []
    for subject in study.subjects:
        design, application = study.design_for(subject), cards[subject.model].application
        form = preflight.prompt_form(subject), application
        if form not in sizes:
            asked = preflight.for_application(design) if application else design
            sizes[form] = await measure_prompts(asked, study.seed, backend.prompts)
        workloads.append(subject_workload(study, subject, trials_each, sizes[form]))
        warnings += _subject_warnings(study, subject, sizes[form], cards[subject.model])
    need = await preflight.check_entailment_model(backend, study, cards.values(), load=False)
    checking_time_s, assumed = checking_time(study, need, workloads) if need else (None, [])
    checks_claims = need is not None and need.checks_claims
    workloads += await asyncio.to_thread(list, helper_workloads(study, trials_each, checks_claims))
    plans = [each.priced(cards[each.model]) for each in workloads]
    cost_usd = _total_cost(plans)
    gate = await forecast_gate(backend, study)
    warnings += gate.warnings
    if cost_usd and study.budget_usd is not None and cost_usd > study.budget_usd:
        warnings.append(
            f"The study would cost about ${cost_usd:,.2f}, so it is likely to pause at its budget of "
            f"${study.budget_usd:g}. Raise `budget_usd`, or ask less."
        )
    calls = sum(plan.calls for plan in plans)
    fewest = sum(each.least_calls or each.calls for each in workloads)
    least_calls = fewest if fewest < calls else None
    sources = [f"Costs are by {card.price_source}." for card in cards.values() if card.price_source]
    return Plan(
        trials=trials,
        calls=calls,
        tokens=total_usage([plan.tokens for plan in plans]),
        cost_usd=cost_usd,
        least_calls=least_calls,
        least_cost_usd=cost_usd * least_calls / calls if cost_usd and least_calls else None,
        least_time_s=_least_time_s(workloads, cards),
        checking_time_s=checking_time_s,
        detectable=await backend.scoring.post("/v1/power", _power_request(study), Power),
        models=plans[: len(study.subjects)],
        helpers=plans[len(study.subjects) :],
        rules=gate.chances,
        savings=[_saving(study, each, plans) for each in gate.stopping_points],
        assumes=list(dict.fromkeys([*(each.assumes for each in workloads), *sources, *assumed])),
        warnings=list(dict.fromkeys(warnings)),
    )


def _saving(study: Study, point: StoppingPoint, plans: Sequence[ModelPlan]) -> Saving:
    """Of the models under test. What a judge is spared comes on top."""
    own, share = plans[: len(study.subjects)], 1 - point.asked / looks_of(study)[-1]
    cost_usd = _total_cost(own)
    calls = round(share * sum(plan.calls for plan in own))
    return Saving(**asdict(point), share=round(share, 4), calls=calls, cost_usd=cost_usd and share * cost_usd)


def _card_warnings(cards: Iterable[ModelCard]) -> Iterator[str]:
    for card in cards:
        if card.probe_unanswered:
            yield f"The provider {card.provider} never answered the probe, so {card.model} is unchecked."
        elif card.similar_model:
            yield f"{card.model} is not a known model. Did you mean `{card.provider}/{card.similar_model}`?"


def _least_time_s(workloads: Sequence[Workload], cards: Mapping[str, ModelCard]) -> float | None:
    """The time that the tightest rate limit takes to let all of its calls through."""
    minutes: defaultdict[tuple[str, str], float] = defaultdict(float)
    for work in workloads:
        card, tokens = cards[work.model], work.tokens.input_tokens + work.tokens.output_tokens
        for limit, amount, per_minute in (
            ((work.model, "requests"), work.calls, card.requests_per_minute),
            ((work.model, "tokens"), tokens, card.tokens_per_minute),
            ((card.provider, "requests"), work.calls, card.provider_requests_per_minute),
            ((card.provider, "tokens"), tokens, card.provider_tokens_per_minute),
        ):
            if per_minute:
                minutes[limit] += amount / per_minute
    return round(60 * max(minutes.values()), 1) if minutes else None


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


def _subject_warnings(study: Study, subject: Subject, sizes: PromptSizes, card: ModelCard) -> Iterator[str]:
    design, params = study.design_for(subject), study.params_for(subject)
    needed = sizes.longest_tokens + (params.max_tokens or 0)
    if card.context_tokens and needed > _NEARLY_FULL * card.context_tokens:
        reply = f", and `max_tokens` another {params.max_tokens:,}" if params.max_tokens else ""
        remedy = "Set `design.passages`" if isinstance(design, ContentDesign) else "Lower `design.days`"
        yield (
            f"{subject.id}: the longest prompt takes about {sizes.longest_tokens:,} tokens{reply}, so it "
            f"{'is likely to' if needed > card.context_tokens else 'may'} overflow the context of "
            f"{card.context_tokens:,}. {remedy}, or use a model with a larger context."
        )
    if isinstance(design, ContentDesign) and design.repeats > 1 and params.temperature == 0:
        yield (
            f"{subject.id}: at a temperature of 0, the {design.repeats} repeats will mostly be one answer "
            "paid for several times. Raise the temperature, or set `repeats: 1`."
        )
