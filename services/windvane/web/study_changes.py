"""What differs between two studies, setting by setting."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from windvane_api import ContentDesign, Study


class Change(NamedTuple):
    setting: str
    earlier: str
    now: str


def study_changes(earlier: Study, now: Study) -> list[Change]:
    before, after = dict(_settings(earlier)), dict(_settings(now))
    changes = [
        Change(name, before.get(name, "not set"), after.get(name, "not set"))
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    if isinstance(earlier.design, ContentDesign) and isinstance(now.design, ContentDesign):
        changes += _material(earlier.design, now.design)
    return changes


def _settings(study: Study) -> Iterator[tuple[str, str]]:
    design = msgspec.structs.asdict(study.design)
    own = {name: value for name, value in design.items() if name not in ("questions", "document", "warnings")}
    models = {each.id: each for each in study.subjects} if len(study.models) > 1 else study.subjects[0]
    settings = {
        "models": models,
        **own,
        "params": study.params,
        "seed": study.seed,
        "analysis": study.analysis,
        "tags": study.tags,
    }
    return _flattened("", msgspec.to_builtins(settings))


def _flattened(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if key != "id":
                yield from _flattened(f"{name}.{key}".lstrip("."), inner)
    elif value is not None:
        yield name, value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _material(earlier: ContentDesign, now: ContentDesign) -> Iterator[Change]:
    before, after = (each.document.pages if each.document else [] for each in (earlier, now))
    if before != after:
        new = len(set(after) - set(before))
        yield Change(
            "document", f"{len(before):,} pages", f"{len(after):,} pages, {new:,} of them new or changed"
        )
    old = {each.id: (each.text, each.parts, each.context, each.history) for each in earlier.questions}
    changed = sum(
        old.get(each.id) != (each.text, each.parts, each.context, each.history) for each in now.questions
    )
    if changed or len(old) != len(now.questions):
        yield Change(
            "questions", f"{len(old):,}", f"{len(now.questions):,}, {changed:,} of them new or changed"
        )
