"""What is stored beside a run so that a list of runs need not read their studies and results."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Self

import msgspec
from msgspec import Struct

from windvane_api.content_scores import ContentResult
from windvane_api.designs import ContentDesign
from windvane_api.runs import Headline, Result
from windvane_api.studies import Study
from windvane_api.wire import Estimate


class About(Struct, frozen=True):
    models: list[str]
    document: str | None
    title: str
    questions_hash: str = ""
    """Equal where two content studies ask the very same, and so plainly share a series."""

    @classmethod
    def of(cls, study: Study) -> Self:
        models, design = [subject.id for subject in study.subjects], study.design
        who = " and ".join(models) if len(models) < 3 else f"{models[0]} and {len(models) - 1} more"
        document, what, asked = None, "tracking a source", ""
        if isinstance(design, ContentDesign):
            document, count = design.document.name if design.document else None, len(design.questions)
            what = f"on {document}" if document else f"on {count:,} question{'s' * (count > 1)}"
            asked = blake2b(
                msgspec.json.encode([each.text for each in design.questions]), digest_size=12
            ).hexdigest()
        return cls(models, document or None, study.name or f"{who} {what}", asked)


class Figures(Struct, frozen=True):
    """Each model's figures over all questions, or under its first manipulation."""

    figures: list[Headline]
    served_models: dict[str, list[str]]

    @classmethod
    def of(cls, result: Result) -> Self:
        by_model: dict[str, Mapping[str, Estimate | None]] = {}
        if isinstance(result, ContentResult):
            by_model = {row.model: row.figures for row in result.results if row.group == "all"}
        else:
            for row in result.results:
                if row.anad:
                    by_model.setdefault(
                        row.model, {"anad": row.anad, "change_sensitivity": row.change_sensitivity}
                    )
        figures = [
            Headline(model=model, metric=metric, value=each.value, low=each.low, high=each.high)
            for model, own in by_model.items()
            for metric, each in own.items()
            if each
        ]
        return cls(figures, result.served_models)

    @property
    def headline(self) -> list[Headline]:
        first: dict[str, Headline] = {}
        for figure in self.figures:
            first.setdefault(figure.model, figure)
        return list(first.values())
