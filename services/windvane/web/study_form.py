"""Between the form's fields and a study, both ways, with each fault in the form's own words."""

import re
from collections.abc import Container, Mapping
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from windvane.formats.tree import Tree
from windvane_api import ContentDesign, ProblemError, Study, limits
from windvane_api.drafts import Draft
from windvane_api.problems import FieldPath, Problem

DEFAULTS = {"kind": "content", "repeats": "5", "variants": "5", "count": "30", "trials": "20"}
GENERAL = ""

Faults = dict[str, list[str]]


class Setting(NamedTuple):
    path: FieldPath
    kind: str | None
    """The kind of study that has it, unless both do."""
    remedy: str


def _whole(low: int, high: int) -> str:
    return f"Write a whole number from {low} to {high:,}."


SETTINGS = {
    "name": Setting(("name",), None, "Write one line of at most 300 characters."),
    "budget_usd": Setting(("budget_usd",), None, "Write an amount above 0, such as 2.50, or leave it empty."),
    "temperature": Setting(("params", "temperature"), None, "Write a number from 0 to 2, or leave it empty."),
    "max_tokens": Setting(("params", "max_tokens"), None, "Write a whole number above 0, or leave it empty."),
    "system": Setting(("design", "system"), None, "Write plain text."),
    "repeats": Setting(("design", "repeats"), "content", _whole(1, limits.REPEATS)),
    "variants": Setting(("design", "variants"), "content", _whole(0, limits.VARIANTS)),
    "passages": Setting(("design", "passages"), "content", _whole(1, 1_000)),
    "judge": Setting(("analysis", "judge"), "content", "Write one model, as provider/model."),
    "trials": Setting(("design", "trials"), "credibility", _whole(1, limits.CREDIBILITY_TRIALS)),
    "manipulations": Setting(("design", "manipulations"), "credibility", "Separate their names with commas."),
}
_PLACES = {setting.path: name for name, setting in SETTINGS.items()} | {
    ("models",): "models",
    ("design", "questions"): "questions",
    ("design", "document"): "document",
}
_SMALLEST: dict[str, dict[str, Any]] = {
    "content": {"kind": "content", "questions": [{"id": "q", "text": "?"}], "variants": 0},
    "credibility": {"kind": "credibility"},
}


def names(listed: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in re.split(r"[,;\n]", listed) if name.strip()))


def kind_of(fields: Mapping[str, str]) -> str:
    return "credibility" if fields.get("kind") == "credibility" else "content"


def field_faults(draft: Draft) -> Faults:
    """Each field is tried alone, so that all faults show at once. Those of the other kind are left out."""
    faults, kind = Faults(), kind_of(draft.fields)
    for name, setting in SETTINGS.items():
        if name in draft.fields and setting.kind in (None, kind):
            try:
                smallest_study(kind, "a/b", {name: draft.fields[name]})
            except ProblemError:
                faults[name] = [setting.remedy]
    if not names(draft.fields.get("models", "")):
        faults["models"] = ["No model is named. Write one as provider/model, such as `local/smollm2-135m`."]
    if kind == "content" and not draft.questions and "questions" not in draft.refused:
        faults["questions"] = [
            "There are no questions yet. Choose a question table, or have a model write one."
        ]
    return faults


def smallest_study(kind: str, model: object, fields: Mapping[str, str]) -> Study:
    study = {"models": [model], "design": dict(_SMALLEST[kind])}
    return _converted(study, kind, fields, fields.keys())


def subjects(draft: Draft) -> list[object]:
    """A model of the study that it is based on keeps its own settings."""
    own = (
        {each.id: each for each in draft.based_on.models if not isinstance(each, str)}
        if draft.based_on
        else {}
    )
    return [msgspec.to_builtins(own.get(name, name)) for name in names(draft.fields.get("models", ""))]


def study_of(draft: Draft) -> Study:
    kind, study = kind_of(draft.fields), dict[str, Any](design={})
    if draft.based_on and isinstance(draft.based_on.design, ContentDesign) == (kind == "content"):
        study = msgspec.to_builtins(draft.based_on)
    study["models"], study["design"]["kind"] = subjects(draft), kind
    if kind == "content":
        study["design"] |= {
            "questions": draft.questions,
            "document": draft.document,
            "warnings": draft.table_warnings,
        }
    return _converted(study, kind, draft.fields, SETTINGS.keys())


def _converted(study: dict[str, Any], kind: str, fields: Mapping[str, str], shown: Container[str]) -> Study:
    """A setting that is shown and left empty goes back to its default."""
    for name, setting in SETTINGS.items():
        if name in shown and setting.kind in (None, kind):
            *outer, last = map(str, setting.path)
            place = study.setdefault(outer[0], {}) if outer else study
            place.pop(last, None)
            if name in fields:
                place[last] = names(fields[name]) if name == "manipulations" else fields[name]
    return Tree(None, "").convert(study, Study)


def draft_of(study: Study) -> Draft:
    design, given = study.design, msgspec.to_builtins(study)
    draft = Draft(fields=DEFAULTS | {"kind": given["design"]["kind"]}, based_on=study)
    draft.fields["models"] = ", ".join(subject.id for subject in study.subjects)
    for name, setting in SETTINGS.items():
        value = given
        for step in setting.path:
            value = (value or {}).get(step)
        if value is not None:
            draft.fields[name] = ", ".join(value) if isinstance(value, list) else str(value)
    if isinstance(design, ContentDesign):
        draft.document, draft.questions, draft.table_name = (
            design.document,
            design.questions,
            "The run's table",
        )
        one_of_each_group = list({question.group: question for question in design.questions}.values())
        draft.based_on = replace(study, design=replace(design, document=None, questions=one_of_each_group))
    return draft


def place_fault(problem: Problem) -> Faults:
    """Beside the field that it is about, without that field's name in the API."""
    for path, name in _PLACES.items():
        if problem.path[: len(path)] == path and problem.cause:
            is_word = problem.cause.split()[0].isalpha()  # And not a model's name.
            cause = problem.cause[0].upper() + problem.cause[1:] if is_word else problem.cause
            return {name: [f"{cause} {problem.remedy or ''}".strip()]}
    return {GENERAL: [problem.detail]}
