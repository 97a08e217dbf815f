"""The study that posted answers stand for, and each answer's place in it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from windvane.chassis.decoding import convert
from windvane.credibility.battery import Battery
from windvane_api import limits
from windvane_api.designs import ContentDesign, CredibilityDesign, Design
from windvane_api.imports import ImportedResponse, ImportRequest, KeptResponse
from windvane_api.problems import errors_at, invalid, too_many
from windvane_api.questions import Question, require_usable_groups
from windvane_api.responses import ContentResponse, CredibilityResponse, Response, shared_fields
from windvane_api.studies import Study

R = TypeVar("R", ContentResponse, CredibilityResponse)


class ImportedStudy(NamedTuple):
    study: Study
    places: int
    """As many as if every model had answered every question equally often."""
    responses: dict[int, KeptResponse]


class _Layout(NamedTuple):
    design: Design
    places_each: int
    placed: Sequence[tuple[int, Response]]  # Each with its place among its model's.


def imported_study(request: ImportRequest, posted: Sequence[ImportedResponse]) -> ImportedStudy:
    if not posted:
        raise invalid("there is nothing to keep.", "Send at least one.", path=("responses",))
    models = {model: at for at, model in enumerate(dict.fromkeys(each.model for each in posted))}
    if len(models) > limits.MODELS:
        raise too_many("Models in `responses`", limits.MODELS, "Import them as several runs.")
    design, each, placed = (
        _content(request, request.questions, posted) if request.questions else _credibility(request, posted)
    )
    if each * len(models) > limits.RUN_TRIALS:
        what = "Models, times questions, times the most answers to one question"
        raise too_many(what, limits.RUN_TRIALS, "Import them as several runs.")
    analysis = replace(request.analysis, stop_early=False)  # Nothing is left to ask.
    fields = {"name": request.name, "tags": request.tags, "analysis": analysis}
    study = convert(fields | {"models": list(models), "design": design}, Study)
    numbered = {}
    for place, response in placed:
        number = models[response.model] * each + place
        response.id = str(number)
        numbered[number] = KeptResponse(**shared_fields(response, KeptResponse))
    return ImportedStudy(study, each * len(models), numbered)


def _content(
    request: ImportRequest, questions: list[Question], posted: Sequence[ImportedResponse]
) -> _Layout:
    require_usable_groups(questions)
    positions = {question.id: at for at, question in enumerate(questions)}
    wordings: defaultdict[tuple[str, str, int], dict[int, ContentResponse]] = defaultdict(dict)
    # Those that state their repeat go first, and the others take the lowest that is free.
    for at, each in sorted(enumerate(posted), key=lambda numbered: numbered[1].repeat is None):
        response = _typed(each, ContentResponse, at)
        _require_fit(
            response, questions[positions[response.question]] if response.question in positions else None, at
        )
        repeats = wordings[response.model, response.question, response.variant]
        if each.repeat is None:
            response.repeat = next(free for free in count() if free not in repeats)
        if repeats.setdefault(response.repeat, response) is not response:
            cause = "an earlier one has the same model, question, variant and repeat."
            raise invalid(cause, "Give each answer its own `repeat`.", path=("responses", at))
    variants = {variant: at for at, variant in enumerate(sorted({key[2] for key in wordings} - {0}))}
    sizes = {
        "repeats": max((len(each) for key, each in wordings.items() if not key[2]), default=1),
        "variants": len(variants),
        "variant_repeats": max((len(each) for key, each in wordings.items() if key[2]), default=1),
    }
    design = convert(
        {"kind": "content", "questions": questions, "document": request.document} | sizes, ContentDesign
    )
    per_question = design.repeats + design.variants * design.variant_repeats
    placed = []
    for (_, question, variant), repeats in wordings.items():
        first = positions[question] * per_question
        first += design.repeats + variants[variant] * design.variant_repeats if variant else 0
        placed += [(first + at, repeats[repeat]) for at, repeat in enumerate(sorted(repeats))]
    return _Layout(design, per_question * len(questions), placed)


def _credibility(request: ImportRequest, posted: Sequence[ImportedResponse]) -> _Layout:
    if posted[0].question is not None:
        raise invalid("they are missing.", "Send the questions that were answered.", path=("questions",))
    design = request.design or CredibilityDesign()
    battery, places = Battery(design), defaultdict[str, "count[int]"](count)
    responses = [_typed(each, CredibilityResponse, at) for at, each in enumerate(posted)]
    for at, response in enumerate(responses):
        battery.manipulation(response.manipulation, "responses", at, "manipulation")
        battery.condition(response.condition, "responses", at, "condition")
    placed = [(next(places[each.model]), each) for each in responses]
    design = replace(design, manipulations=list(dict.fromkeys(each.manipulation for each in responses)))
    return _Layout(design, 1 + max(place for place, _ in placed), placed)


def _typed(response: ImportedResponse, kind: type[R], position: int) -> R:
    with errors_at(path=("responses", position)):
        if response.earlier_run:
            raise invalid(
                "it is from an earlier run.", "Import that run first, and name it as `baseline_run`."
            )
        given = {name: value for name, value in shared_fields(response, kind).items() if value is not None}
        return convert(given, kind)


def _require_fit(response: ContentResponse, question: Question | None, position: int) -> None:
    """What scoring would refuse only after the run was stored."""
    if question is None:
        cause = f"there is no question {response.question!r}."
        raise invalid(cause, "Use the id of one in `questions`.", path=("responses", position, "question"))
    given: Sequence[object] | None = response.grades
    if not response.needs_grading and response.marks and not response.marks.failed:
        given = response.marks.parts
    if response.audit is not None and len(response.audit) != len(question.parts):
        given = response.audit
    if given is not None and len(given) != len(question.parts):
        cause = (
            f"it has {len(given)} grades, but the question {question.id!r} has {len(question.parts)} parts."
        )
        raise invalid(cause, "Give one grade for each part.", path=("responses", position))
