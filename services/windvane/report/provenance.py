"""How a result came about: what failed, and what it takes to get it again."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass
from operator import attrgetter

import msgspec
from markupsafe import Markup

from windvane.report.formatting import pluralise
from windvane.report.grouping import group_by, reply_counts
from windvane.report.model import Report, overall
from windvane.report.plain_text import one_line
from windvane.report.tables import Table
from windvane_api.content_scores import ContentResult
from windvane_api.designs import ContentDesign
from windvane_api.runs import Result
from windvane_api.studies import Study

MAX_SERVED_NAMES = 5


@dataclass(frozen=True)
class ModelSetup:
    id: str
    model: str
    params: str
    served: list[str]
    other_fields: dict[str, str]


def answer_counts(result: Result) -> Table:
    """What became of each model's calls."""
    if isinstance(result, ContentResult):
        header = ["Graded", "Failed calls", "Cut off", "Refused", "Unsure grades"]
        fields = attrgetter("graded", "failed", "truncated", "refused", "unsure")
        counts = {scores.model: fields(scores.counts) for scores in overall(result)}
    else:
        header = ["Coded", "Naming no outcome", "Failed calls"]
        counts = {model: reply_counts(rows) for model, rows in group_by(result.results, "model").items()}
    rows = [[model, *(f"{number:,}" for number in numbers)] for model, numbers in counts.items()]
    return Table("Answers", ["Model", *header], rows)


def failures(report: Report) -> list[tuple[tuple[str, str], int]]:
    """Each model and error among the responses at hand, the commonest first."""
    errors = ((each.model, one_line(each.error)) for each in report.responses if each.error is not None)
    return Counter(errors).most_common()


def model_setups(report: Report, study: Study) -> list[ModelSetup]:
    served = defaultdict(set)
    for response in report.responses:
        if by := response.served_by:
            served[response.model].add(" ".join(filter(None, [by.model, by.fingerprint])))
    return [
        ModelSetup(
            id=subject.id,
            model=subject.model,
            params=", ".join(f"{name} {value}" for name, value in _fields(study.params_for(subject)).items()),
            served=sorted(filter(None, served[subject.id]))[:MAX_SERVED_NAMES],
            other_fields=_fields(subject, exclude={"id", "model", "params"}),
        )
        for subject in study.subjects
    ]


def settings(study: Study) -> dict[str, str]:
    """The study's settings under their names in a study file, defaults included."""
    design = study.design
    found = {"seed": str(study.seed)}
    if isinstance(design, ContentDesign):
        found["questions"] = f"{len(design.questions):,}"
        if document := design.document:
            found["document"] = f"{document.name or 'unnamed'}, {pluralise(len(document.pages), 'page')}"
    unused = {"rules"} if isinstance(design, ContentDesign) else {"rules", "margin", "checker"}
    return found | _fields(design, {"questions", "document"}) | _fields(study.analysis, unused)


def study_data_url(study: Study, max_bytes: int) -> Markup | None:
    """The whole study as a `data:` URL, if it is small enough to embed in the report."""
    encoded = msgspec.json.encode(study)
    if len(encoded) > max_bytes:
        return None
    return Markup("data:application/json;base64,") + b64encode(msgspec.json.format(encoded)).decode()


def _fields(struct: msgspec.Struct, exclude: Container[str] = ()) -> dict[str, str]:
    """The fields that are set, as text."""
    return {
        name: value if isinstance(value, str) else _as_json(value)
        for name, value in msgspec.structs.asdict(struct).items()
        if name not in exclude and value not in (None, msgspec.UNSET, [], {})
    }


def _as_json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
