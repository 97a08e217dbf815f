"""A person's word on one part or claim of a reply: setting it, taking it back, and knowing it again."""

from collections.abc import Iterator
from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from windvane.runs.trial_index import TrialIndex
from windvane_api.marks import Marks, PartGrade
from windvane_api.responses import ContentResponse, Correction


class Item(NamedTuple):
    """A part or a claim, by its position in the marks."""

    is_claim: bool
    position: int


def items(marks: Marks) -> Iterator[Item]:
    yield from (Item(False, at) for at in range(len(marks.parts)))
    yield from (Item(True, at) for at in range(len(marks.claims or ())))


def as_grade(marks: Marks, item: Item) -> PartGrade:
    if not item.is_claim:
        return marks.parts[item.position]
    claim = (marks.claims or [])[item.position]
    return PartGrade(
        label=f"claim {item.position + 1}",
        correct=claim.supported,
        sure=bool(claim.sure),
        by=claim.by or "rule",
        span=claim.span,
        judge_failed=claim.judge_failed,
    )


def set_grade(
    response: ContentResponse,
    marks: Marks,
    item: Item,
    correct: bool,
    reason: str,
    now: datetime,
    by: str | None,
) -> None:
    earlier = as_grade(marks, item)
    response.corrections.append(
        Correction(
            label=earlier.label,
            correct=correct,
            reason=reason,
            earlier=earlier,
            created_at=now,
            claim=item.is_claim,
            by=by,
        )
    )
    _put(marks, replace(earlier, correct=correct, sure=True, by="person", judge_failed=False), item.is_claim)


def take_back(response: ContentResponse, marks: Marks, since: datetime | None = None) -> None:
    """Undo the latest corrections, down to those made at `since`, or else all."""
    while response.corrections and (since is None or response.corrections[-1].created_at >= since):
        undone = response.corrections.pop()
        _put(marks, undone.earlier, undone.claim)


def _put(marks: Marks, grade: PartGrade, is_claim: bool) -> None:
    """A part is found by its label and a claim by its span, since a rescore may have moved either."""
    if not is_claim:
        marks.parts = [grade if each.label == grade.label else each for each in marks.parts]
    elif marks.claims:
        verdict = {
            "supported": grade.correct,
            "sure": grade.sure,
            "by": grade.by,
            "judge_failed": grade.judge_failed,
        }
        marks.claims = [
            replace(each, **verdict) if each.span == grade.span else each for each in marks.claims
        ]


def item_hashes(trials: TrialIndex, response: ContentResponse, marks: Marks) -> dict[Item, str]:
    """Equal wherever the same grade must hold. `response` needs its `context`. They are stored."""
    if marks.text_hash is None:
        return {}
    question = trials.question(response.question)
    source = question.context if response.context is None else response.context
    asked, key = trials.outline.questions[question.id]
    hashes = {}
    for item in items(marks):
        grade = as_grade(marks, item)
        about = (
            [grade.span, trials.document_hash if source is None else source]
            if item.is_claim
            else [grade.label, grade.rubric or key]
        )
        hashes[item] = blake2b(
            msgspec.json.encode([asked, marks.text_hash, *about]), digest_size=12
        ).hexdigest()
    return hashes
