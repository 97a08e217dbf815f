"""What can be known to be wrong with a study before any model is called."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate

from msgspec.structs import replace

from windvane.chassis.pagination import PAGE_BYTES
from windvane.credibility.battery import Battery
from windvane.runs.backend import Backend
from windvane_api import limits
from windvane_api.designs import ContentDesign, CredibilityDesign, Design
from windvane_api.generations import ModelCard
from windvane_api.grading import ModelNeed, ModelNeedRequest
from windvane_api.problems import FieldPath, ProblemError, invalid, too_many
from windvane_api.questions import require_usable_groups
from windvane_api.studies import Study, Subject
from windvane_api.trials import TrialPage, TrialsRequest

_SLICE_QUESTIONS = 5_000


def prompt_form(subject: Subject) -> tuple[str | None, ...]:
    """Subjects that differ only in their model or its parameters share their prompts."""
    return subject.system, subject.template, subject.readout


def for_application(design: Design) -> Design:
    """An application is asked the question alone, unless a `template` says otherwise."""
    if isinstance(design, ContentDesign) and design.template is None:
        return replace(design, template="{question}", document=None, passages=None)
    return design


async def count_trials(backend: Backend, study: Study) -> tuple[int, list[str]]:
    """Trials times models, and warnings about the prompts. The prompts service refuses a faulty design."""
    warnings: list[str] = []
    total = 0
    if study.analysis.stop_early and not study.analysis.rules:
        raise invalid(
            "there is no gate to settle.", "Add `rules`, or remove it.", path=("analysis", "stop_early")
        )
    if isinstance(study.design, ContentDesign):
        require_usable_groups(study.design.questions)
        warnings += _writers_under_test(study.design, study.subjects)
        warnings += study.design.document.warnings if study.design.document else []
    for subject in {prompt_form(each): each for each in study.subjects}.values():
        trials = 0
        for first, design in _slices(study, subject):
            page = await _first_trial(backend, TrialsRequest(design=design, seed=study.seed), first)
            trials += page.total
            warnings += page.warnings
        total = trials * len(study.subjects)
        if total > limits.RUN_TRIALS:
            raise too_many(f"The study has {total:,} trials", limits.RUN_TRIALS, "Split it into several.")
    return total, list(dict.fromkeys(warnings))


def _slices(study: Study, subject: Subject) -> Iterator[tuple[int, Design]]:
    """The subject's design, a few thousand questions at a time, each with its first one's position."""
    design = study.design
    if not isinstance(design, ContentDesign):
        yield 0, study.design_for(subject)
        return
    first = 0
    while first < len(design.questions):
        questions = design.questions[first : first + _SLICE_QUESTIONS]
        sizes = accumulate(len(each.context or "") for each in questions)
        del questions[max(1, sum(size <= PAGE_BYTES for size in sizes)) :]
        yield first, subject.applied_to(replace(design, questions=questions, paraphraser=None))
        first += len(questions)


async def _first_trial(backend: Backend, request: TrialsRequest, first_question: int) -> TrialPage:
    try:
        return await backend.prompts.post("/v1/prompts", request, TrialPage, {"limit": 1})
    except ProblemError as error:
        match error.problem.path:
            case ("design", "questions", int(position), *rest):
                place = "design", "questions", first_question + position, *rest
                raise ProblemError(replace(error.problem, path=())).at(path=place) from None
        raise


def _writers_under_test(design: ContentDesign, subjects: list[Subject]) -> Iterator[str]:
    """One model is the same under any provider."""
    written = Counter(
        each.written_by.rpartition("/")[2].lower() for each in design.questions if each.written_by
    )
    for subject in subjects:
        if count := written[subject.model.rpartition("/")[2].lower()]:
            yield (
                f"{subject.id} is under test, and also wrote {count:,} of the questions. A model may find "
                "its own questions easier than others do. Have another model write them."
            )


async def check_models(
    backend: Backend, study: Study, budget_usd: float | None, *, probe: bool = False
) -> dict[str, ModelCard]:
    """The card of every model that the study calls. Refuses a model that cannot do what is asked of it."""
    cards: dict[str, ModelCard] = {}
    for path, model in _models(study):
        if model not in cards:
            cards[model] = await check_model(backend, path, model, budget_usd, probe=probe)
    for position, subject in enumerate(study.subjects):
        _, design = next(_slices(study, subject))
        if subject.system is not None and cards[subject.model].drops_system:
            _require_same_system(study, subject, position)
        if cards[subject.model].text_only and _shows_images(study.design):
            raise invalid(
                f"the study shows images, and {subject.model} cannot see them: its protocol has only text.",
                "Choose a model that can see, or leave out the images, such as the manipulation `image`.",
                code="images_unsupported",
                path=("models", position),
            )
        exact = isinstance(design, CredibilityDesign) and design.readout == "exact"
        if exact and not cards[subject.model].token_probabilities:
            raise invalid(
                f"the `exact` readout needs token probabilities, and {subject.model} gives none.",
                "Use the `guided` readout for it.",
                code="no_token_probabilities",
                path=("models", position),
            )
    return cards


def _shows_images(design: Design) -> bool:
    if isinstance(design, CredibilityDesign):
        return any(manipulation.drawn for manipulation in Battery(design).asked)
    return any(turn.images for question in design.questions for turn in question.history)


def _require_same_system(study: Study, subject: Subject, position: int) -> None:
    """Two prompts that are never sent would be found equally good."""
    systems = {next(_slices(study, each))[1].system for each in study.subjects if each.model == subject.model}
    if len(systems) > 1:
        raise invalid(
            f"{subject.model} is not sent a system prompt, so these subjects would not differ in it.",
            'Put "{{system}}" in its `body` in the providers file.',
            path=("models", position, "system"),
        )


async def check_model(
    backend: Backend, path: FieldPath, model: str, budget_usd: float | None, *, probe: bool = False
) -> ModelCard:
    try:
        card = await backend.gateway.get("/v1/model-card", ModelCard, {"model": model, "probe": probe})
    except ProblemError as error:
        problem = error.problem
        if problem.status != 400 or problem.code == "missing_key":
            raise
        raise invalid(problem.cause or problem.detail, problem.remedy, code=problem.code, path=path) from None
    if budget_usd is not None and card.similar_model:
        remedy = f"Did you mean `{card.provider}/{card.similar_model}`? If not, it needs a `price`."
        raise invalid(f"No such model: {model}.", remedy, code="unpriced_model", path=path)
    if budget_usd is not None and card.price is None:
        raise invalid(
            f"{model} has no price, so its cost cannot be held to a budget.",
            "Give it a `price` in the providers file, or remove the budget.",
            code="unpriced_model",
            path=("budget_usd",),
        )
    return card


async def check_entailment_model(
    backend: Backend, study: Study, cards: Iterable[ModelCard], *, load: bool = True
) -> ModelNeedRequest | None:
    """What the study needs the built-in model for, if anything. Refuses it where that cannot be had."""
    design = study.design
    if not isinstance(design, ContentDesign):
        return None
    has_source = bool(design.document) or any(card.returns_context for card in cards)
    request = await asyncio.to_thread(
        lambda: ModelNeedRequest.of(
            design.questions_to_grade(), study.analysis.checker, has_source=has_source
        )
    )
    if request is None:
        return None
    for first in range(0, len(request.questions) or 1, _SLICE_QUESTIONS):
        some = replace(request, questions=request.questions[first : first + _SLICE_QUESTIONS], load=load)
        if (await backend.scoring.post("/v1/entailment-model", some, ModelNeed)).needed:
            return request
    return None


def require_keys(cards: Iterable[ModelCard]) -> None:
    """Apart from the other checks, since a study can be estimated before there is a key."""
    for card in cards:
        if card.missing_key:
            raise invalid(card.missing_key, code="missing_key")  # The card's sentence holds the remedy.


def _models(study: Study) -> Iterator[tuple[FieldPath, str]]:
    """Each model, with its path in the study."""
    for position, subject in enumerate(study.subjects):
        yield ("models", position), subject.model
    if isinstance(study.design, ContentDesign):
        if study.design.paraphraser:
            yield ("design", "paraphraser"), study.design.paraphraser
        if study.analysis.judge:
            yield ("analysis", "judge"), study.analysis.judge
