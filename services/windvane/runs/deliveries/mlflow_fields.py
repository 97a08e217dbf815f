"""A run as the parameters, tags and metrics that MLflow takes."""

import re
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from itertools import islice

import msgspec
from msgspec.structs import asdict

from windvane_api.analysis import METRICS, RUBRIC
from windvane_api.content_scores import ContentResult
from windvane_api.designs import ContentDesign
from windvane_api.runs import Result, Run
from windvane_api.studies import Study
from windvane_api.wire import Estimate

_MAX_FIGURES = 3_000
_VALUE_CHARACTERS = 6_000
_NAME_CHARACTERS = 100  # A key holds two names, and at most 250 characters.
_PLAIN_NAME = r"[\w\-](?:[\w.\- ]*[\w\-])?"


def run_parameters(study: Study) -> dict[str, str]:
    """MLflow never lets one change, so what a rescore or a resume may change is among the tags."""
    design = asdict(study.design)
    if isinstance(study.design, ContentDesign):
        document = study.design.document
        del design["warnings"]  # They are among the tags.
        design |= {"questions": len(study.design.questions), "document": document and document.name}
    return _texts(design | asdict(study.params) | {"seed": study.seed, "models": study.models})


def run_tags(run: Run, study: Study | None, result: Result | None) -> dict[str, str]:
    described = {
        "kind": run.kind,
        "status": run.status,
        "reason": run.reason or "",
        "gate": run.gate_verdict or "",
        "partial": result and result.partial,
        "warnings": result and result.warnings,
        "analysis": study and study.analysis,
    }
    return {f"windvane.{name}": text for name, text in _texts(described).items()}


def run_metrics(run: Run, result: Result | None) -> dict[str, float]:
    """The run's totals, and each figure as `model/metric.scope` with both ends of its interval."""
    logged = asdict(run.progress) | asdict(run.usage) | {"elapsed_s": run.elapsed_s, "cost_usd": run.cost_usd}
    if result is not None:
        # Runs of one model each are compared in MLflow by key, so there the key leaves the model out.
        several = len({scores.model for scores in result.results}) > 1
        for model, metric, scope, figure in islice(_figures(result), _MAX_FIGURES):
            prefix = f"{_key_part(model, slashes=True)}/" if several else ""
            suffix = "" if scope is None else f".{_key_part(scope)}"
            for end, value in (("", figure.value), ("_low", figure.low), ("_high", figure.high)):
                logged[f"{prefix}{metric}{end}{suffix}"] = value
    return {key: value for key, value in logged.items() if value is not None}


def _figures(result: Result) -> Iterator[tuple[str, str, str | None, Estimate]]:
    """Those over all questions come first, so that no cap drops them."""
    scoped: list[tuple[str, str | None, Mapping[str, Estimate | None]]]
    if isinstance(result, ContentResult):
        scoped = [
            (each.model, None if each.group == "all" else each.group, each.figures) for each in result.results
        ]
    else:
        names = METRICS["credibility"]
        scoped = [
            (each.model, each.manipulation, {name: getattr(each, name) for name in names})
            for each in result.results
        ]
    for model, scope, figures in sorted(scoped, key=lambda each: each[1] is not None):
        for metric, figure in figures.items():
            if figure:
                yield model, _key_part(metric.replace(RUBRIC, "rubric_", 1)), scope, figure


def _key_part(name: str, *, slashes: bool = False) -> str:
    """The name itself where MLflow takes it, or else a slug with a hash that keeps names apart."""
    pieces = name.split("/") if slashes else [name]
    if len(name) <= _NAME_CHARACTERS and all(re.fullmatch(_PLAIN_NAME, piece) for piece in pieces):
        return name
    slug = re.sub(r"[^\w\-]", "_", name[:_NAME_CHARACTERS])
    return f"{slug}-{blake2b(name.encode(), digest_size=3).hexdigest()}"


def _texts(values: Mapping[str, object]) -> dict[str, str]:
    return {name: _text(value) for name, value in values.items() if value is not None}


def _text(value: object) -> str:
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return text.replace("\0", "\ufffd")[:_VALUE_CHARACTERS]  # MLflow's database may refuse a NUL.
