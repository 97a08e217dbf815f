"""Where each trial of a study lies: model by model, and within a model question by question."""

import heapq
from functools import cached_property
from itertools import product

from msgspec.structs import replace

from windvane.chassis.seeds import derive_seed
from windvane_api.designs import ContentDesign, Design
from windvane_api.questions import Question
from windvane_api.studies import Study
from windvane_api.trials import TrialsRequest


class Layout:
    """Turns a response's number into its model and question, and back."""

    def __init__(self, study: Study, total: int) -> None:
        self.study = study
        self.subjects = study.subjects
        self.content = study.design if isinstance(study.design, ContentDesign) else None
        self.questions = _with_languages(self.content) if self.content else []
        self.subject_trials = total // len(self.subjects)
        self._question_trials = self.subject_trials // (len(self.questions) or 1)

    def of_subject(self, subject: int) -> range:
        return range(subject * self.subject_trials, (subject + 1) * self.subject_trials)

    def spans(self, model: str | None = None, question: str | None = None) -> list[range]:
        """The numbers of one model's trials, or one question's, or both. Empty for an unknown name."""
        spans = [self.of_subject(at) for at, each in enumerate(self.subjects) if model in (None, each.id)]
        if question is None:
            return spans
        if question not in self.question_positions:
            return []
        first = self.question_positions[question] * self._question_trials
        return [span[first : first + self._question_trials] for span in spans]

    def question_at(self, number: int) -> Question:
        return self.questions[self._question_position(number)]

    def trials_request(self, span: range) -> tuple[TrialsRequest, int]:
        """The least design that holds one model's trials in the span, and the number of its first trial."""
        subject = span.start // self.subject_trials
        design, first = self._designs[subject], self.of_subject(subject).start
        if isinstance(design, ContentDesign):
            start, last = self._question_position(span[0]), self._question_position(span[-1])
            design = replace(design, questions=design.questions[start : last + 1], paraphraser=None)
            first += start * self._question_trials
        return TrialsRequest(design=design, seed=self.study.seed, context_apart=True), first

    def claims_are_checked(self, number: int) -> bool:
        return self._judge_sample is None or number % self.subject_trials in self._judge_sample

    @cached_property
    def question_positions(self) -> dict[str, int]:
        return {question.id: position for position, question in enumerate(self.questions)}

    @cached_property
    def _designs(self) -> list[Design]:
        return [self.study.design_for(subject) for subject in self.subjects]

    @cached_property
    def _judge_sample(self) -> set[int] | None:
        """The trials whose labels hash lowest, as in scoring. No resume or rescore changes them."""
        analysis, design = self.study.analysis, self.content
        if design is None or analysis.checker != "judge" or analysis.judge_sample is None:
            return None
        wordings = [(0, repeat) for repeat in range(design.repeats)]
        wordings += product(range(1, design.variants + 1), range(design.variant_repeats))
        ranks = (
            (derive_seed("judge_sample", question.id, *wording), position)
            for position, (question, wording) in enumerate(product(self.questions, wordings))
        )
        return {position for _, position in heapq.nsmallest(analysis.judge_sample, ranks)}

    def _question_position(self, number: int) -> int:
        return number % self.subject_trials // self._question_trials


def _with_languages(design: ContentDesign) -> list[Question]:
    """Scoring never sees the design, and takes a question that names no language for English."""
    if design.language == "en":
        return design.questions
    return [replace(each, language=each.language or design.language) for each in design.questions]
