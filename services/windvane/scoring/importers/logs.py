"""What the importers of logs share: a log's answers gathered into a table, and held against its own total."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from windvane.formats.names import as_name, join_first
from windvane.formats.outcomes import finish_of_error, finish_of_reason
from windvane.formats.size_limits import check_question_count
from windvane_api.content_scores import AnswerTable
from windvane_api.generations import Params
from windvane_api.questions import Part, Question
from windvane_api.responses import ContentResponse


@dataclass
class Log:
    """Answers as they are read. Those of one model to one question become its repeats."""

    questions: dict[str, Question] = field(default_factory=dict)
    answers: defaultdict[tuple[str, str], list[ContentResponse]] = field(
        default_factory=lambda: defaultdict(list)
    )
    warnings: list[str] = field(default_factory=list)

    def ask(self, name: str, wording: str, key: Part | None) -> str:
        """Note a question, and return its id."""
        question_id = as_name(name)
        if question_id not in self.questions:
            text = wording.strip() or question_id
            self.questions[question_id] = Question(id=question_id, text=text, parts=[key] if key else [])
            check_question_count(len(self.questions))
        return question_id

    def answer(self, question: str, model: str, *, correct: bool | None = None, **outcome: Any) -> None:
        """`correct` is the tool's own grade. Without it, Windvane's rules grade the text."""
        model = as_name(model)
        earlier = self.answers[model, question]
        grades = None if correct is None or "error" in outcome else [correct]
        earlier.append(
            ContentResponse(model=model, question=question, repeat=len(earlier), grades=grades, **outcome)
        )

    def compare(self, tool: str, reported: float | None, model: str, causes: Iterable[str]) -> None:
        """Warn where the accuracy that these grades give is not the one that the tool reports."""
        model = as_name(model)
        graded = [
            [response.grades[0] for response in responses if response.grades]
            for (answerer, _), responses in self.answers.items()
            if answerer == model
        ]
        if reported is None or not any(graded):
            return
        accuracy = fmean(map(fmean, filter(None, graded)))
        if not math.isclose(accuracy, reported, abs_tol=0.0005):
            why = " ".join(causes) or "Windvane takes the mean over questions of the grades in this file."
            self.warnings.append(
                f"{tool} reports {reported:.3f} for {model}, and its grades give an accuracy of "
                f"{accuracy:.3f} here. {why}"
            )

    def table(self) -> AnswerTable:
        responses = [response for repeats in self.answers.values() for response in repeats]
        return AnswerTable(
            questions=list(self.questions.values()), responses=responses, warnings=self.warnings
        )


def reply_outcome(text: str, reason: str | None, *, graded: bool = False) -> dict[str, Any]:
    """A response's fields for a logged reply. Where the log's tool graded it, a tool call is an answer."""
    finish = finish_of_reason(reason, text, tools_offered=graded) if reason else "stop"
    if finish is None:
        return {"error": f"The reply ended without an answer (finish reason: {as_name(reason or '', 80)})."}
    return {"text": text, "finish": None if finish == "stop" else finish}


def error_outcome(error: str) -> dict[str, Any]:
    """The same for a logged error, which may say that the model refused or was cut off."""
    finish = finish_of_error(error, error) or finish_of_reason(error, "")
    return {"text": "", "finish": finish} if finish in ("refusal", "length") else {"error": error}


def key_of(targets: Iterable[str]) -> Part | None:
    expected = [target.strip() for target in targets if target.strip()]
    return Part(expected=expected) if expected else None


def graded_by(description: str) -> Part:
    """The key of a question that the tool graded without a reference answer."""
    return Part(expected=[description], kind="statement")


def sampled_at(temperature: float | None) -> Params | None:
    """Scoring warns of identical repeats, unless it knows that the temperature was 0."""
    return Params(temperature=temperature) if temperature is not None and 0 <= temperature <= 2 else None


def listed(names: Collection[str]) -> str:
    return join_first([f"`{name[:80]}`" for name in names], 8)
