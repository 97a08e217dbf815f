"""The questions that a content report shows in full, each with its models' replies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from windvane.report.formatting import pluralise
from windvane.report.grouping import asked_once, group_by
from windvane.report.labels import PATTERNS
from windvane.report.model import Report, overall, worst_questions
from windvane.report.size_limits import SizeLimits
from windvane_api.content_scores import ContentResult, QuestionScores
from windvane_api.designs import ContentDesign
from windvane_api.questions import Part, Question
from windvane_api.responses import StoredResponse


@dataclass(frozen=True)
class ShownReply:
    """One response, as the grid and the list of replies show it."""

    response: StoredResponse
    anchor: str = ""

    @property
    def failed(self) -> bool:
        marks = self.response.marks
        return self.response.error is not None or (marks is not None and marks.failed)

    @property
    def grades(self) -> list[bool]:
        return [part.correct for part in self.response.marks.keyed] if self.response.marks else []

    @property
    def unsure(self) -> bool:
        return self.response.marks is not None and not all(part.sure for part in self.response.marks.parts)

    @property
    def outcome(self) -> str:
        if self.failed:
            return "failed"
        if not self.grades:
            return "ungraded"
        return "right" if all(self.grades) else "partly" if any(self.grades) else "wrong"

    @property
    def symbol(self) -> str:
        """Shows the outcome without relying on colour."""
        symbols = {"right": "✓", "wrong": "✕", "failed": "!", "ungraded": "·"}
        return symbols.get(self.outcome, f"{sum(self.grades)}/{len(self.grades)}")

    @property
    def outcome_in_words(self) -> str:
        words = {"failed": "the call failed", "ungraded": "not graded"}
        return words.get(self.outcome, f"{sum(self.grades)} of {pluralise(len(self.grades), 'part')} right")

    @property
    def wording(self) -> str | None:
        """The question as it was asked. A document is in an earlier message."""
        return self.response.messages[-1].content if self.response.messages else None

    @property
    def repeat(self) -> int:
        return (self.response.repeat or 0) + 1

    @property
    def title(self) -> str:
        """Which trial it was: "Repeat 2", "Rewording 1 (typo)"."""
        response, repeat = self.response, self.repeat
        if not response.variant:
            return f"Repeat {repeat}"
        kind = f" ({response.variant_kind})" if response.variant_kind else ""
        return f"Rewording {response.variant}{kind}" + (f", repeat {repeat}" if repeat > 1 else "")


@dataclass(frozen=True)
class ModelReplies:
    model: str
    scores: QuestionScores
    asked_once: bool
    repeats: list[ShownReply]
    rewordings: list[ShownReply]
    left_out: int

    @property
    def pattern(self) -> str:
        if self.asked_once and self.scores.pattern:
            return f"{'Right' if self.scores.pattern == 'stable_right' else 'Not fully right'}, asked once"
        return PATTERNS[self.scores.pattern]

    @property
    def distinct(self) -> list[list[ShownReply]]:
        """The replies, grouped where wording, text and grades are identical."""
        alike = defaultdict(list)
        for reply in (*self.repeats, *self.rewordings):
            each = reply.response
            shown = [each.variant, each.text, each.error, each.marks, each.context, each.corrections]
            alike[repr(shown)].append(reply)
        return list(alike.values())


@dataclass(frozen=True)
class QuestionDetail:
    """One question. Without the study, only its id and its scores are known."""

    id: str
    question: Question | None
    models: list[ModelReplies]

    @property
    def has_replies(self) -> bool:
        return any(row.repeats or row.rewordings for row in self.models)


def question_details(report: Report, result: ContentResult, limits: SizeLimits) -> list[QuestionDetail]:
    found = {question: list[ModelReplies]() for question in worst_questions(result)[: limits.questions]}
    responses = group_by((each for each in report.responses if not each.earlier_run), "model", "question")
    planned = _trials_per_question(report)
    anchors = (f"reply-{number}" for number in count(1))
    for scores in overall(result)[: limits.models]:
        once = asked_once(scores)
        for question in scores.questions:
            given = responses.get((scores.model, question.id), [])
            if question.id in found and (given or question.pattern or question.faithfulness is not None):
                repeats, rewordings = _shown_replies(given, limits, anchors)
                left_out = max(len(given), planned) - len(repeats) - len(rewordings)
                row = ModelReplies(scores.model, question, once, repeats, rewordings, left_out)
                found[question.id].append(row)
    questions = report.questions or (design.questions_to_grade() if (design := _design(report)) else ())
    known = {question.id: question for question in questions if question.id in found}
    return [QuestionDetail(each, known.get(each), models) for each, models in found.items()]


def cited_pages(
    report: Report, shown: Sequence[QuestionDetail], limits: SizeLimits
) -> dict[tuple[str | None, int], tuple[int, str]]:
    """By their file and page, the document's pages that claims here cite, each with its number among all."""
    design = _design(report)
    document = report.document or (design.document if design else None)
    cited = {
        (claim.file, claim.page)
        for detail in shown
        for row in detail.models
        for reply in (*row.repeats, *row.rewordings)
        if reply.response.marks
        for claim in reply.response.marks.claims or ()
    }
    pages = zip(document.places(), enumerate(document.pages, start=1), strict=True) if document else ()
    return dict([(place, page) for place, page in pages if place in cited][: limits.rows])


def answer_key(question: Question | None) -> dict[str, str]:
    """What each part expects, by its label."""
    return dict(zip(question.labels, map(_expected, question.parts), strict=True)) if question else {}


def _expected(part: Part) -> str:
    if part.kind == "decline":
        return "a reply that declines"
    if part.values:
        return "; ".join(f"{value.name}: {' or '.join(value.accepted)}" for value in part.values)
    expected = (", " if part.kind == "list" else " or ").join(part.expected)
    return expected if part.tolerance is None else f"{expected} ± {part.tolerance:g}"


def _shown_replies(
    given: list[StoredResponse], limits: SizeLimits, anchors: Iterator[str]
) -> tuple[list[ShownReply], list[ShownReply]]:
    """The replies to the original wording, and those to rewordings."""
    kept = sorted(given, key=_share_right)
    if (
        len(kept) > limits.replies
    ):  # Evenly from the worst to the best, so that the grid keeps the proportions.
        kept = [kept[step * (len(kept) - 1) // max(limits.replies - 1, 1)] for step in range(limits.replies)]
    kept.sort(key=lambda response: (response.variant or 0, response.repeat or 0))
    replies = [ShownReply(response, next(anchors)) for response in kept]
    repeats = [reply for reply in replies if not reply.response.variant]
    return repeats, replies[len(repeats) :]


def _trials_per_question(report: Report) -> int:
    """How often a model was asked each question, if known. A large run hands over only a sample."""
    design = _design(report)
    if (
        design is None
        or (report.run and report.run.imported)
        or report.result.partial
        or not report.responses
    ):
        return 0
    return design.repeats + design.variants * design.variant_repeats


def _share_right(response: StoredResponse) -> float:
    grades = ShownReply(response).grades
    return sum(grades) / len(grades) if grades else 1


def _design(report: Report) -> ContentDesign | None:
    return report.study.design if report.study and isinstance(report.study.design, ContentDesign) else None
