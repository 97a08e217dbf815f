"""Where each trial of a study lies: model by model, and within a model question by question.

A study that may stop early has its questions in a seeded random order, so every look is at a prefix.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable
from functools import cached_property
from hashlib import blake2b
from itertools import islice, product

import msgspec
from msgspec.structs import replace

from windvane.chassis.ndjson import encode_lines
from windvane.chassis.seeds import derive_seed
from windvane.chassis.service_client import ServiceClient
from windvane.runs.outline import Outline
from windvane_api.designs import ContentDesign, Design
from windvane_api.grading import AnswerLabel, JudgeSample, JudgeSampleRequest, ModelNeedRequest
from windvane_api.looks import Look, planned_looks
from windvane_api.questions import Question
from windvane_api.studies import Study
from windvane_api.trials import TrialsRequest


class TrialIndex:
    """Turns a response's number into its model and question, and back."""

    def __init__(self, study: Study, total: int) -> None:
        self.study = study
        self.subjects = study.subjects
        self.content = study.design if isinstance(study.design, ContentDesign) else None
        self._in_order = _in_asking_order(study)
        design = self._in_order.design
        self.questions = design.questions_to_grade() if isinstance(design, ContentDesign) else []
        self.looks = looks_of(study)
        self.trials_per_subject = total // len(self.subjects)
        self._trials_per_question = self.trials_per_subject // (len(self.questions) or 1)
        self._judge_sample: set[int] | None = None
        self._drawing = asyncio.Lock()
        # Lanes take turns to fetch trials: each request holds the document, and the first calls go sooner.
        self.fetching = asyncio.Lock()

    def subject_span(self, subject: int) -> range:
        return range(subject * self.trials_per_subject, (subject + 1) * self.trials_per_subject)

    def look(self, asked: int | None) -> Look | None:
        """None unless the study may stop early."""
        return (
            Look(asked=min(asked or self.looks[0], self.looks[-1]), planned=self.looks[-1])
            if self.looks
            else None
        )

    def trials_until(self, asked: int | None) -> int:
        """How many of each model's trials come before the look after so many questions, or histories."""
        look = self.look(asked)
        return self.trials_per_subject * look.asked // look.planned if look else self.trials_per_subject

    def questions_until(self, asked: int | None) -> list[Question]:
        """Those before that look, in the study's own order."""
        if not (self.content and (look := self.look(asked))):
            return self.questions
        return [
            self.question(q.id) for q in self.content.questions if self.question_positions[q.id] < look.asked
        ]

    def spans(self, model: str | None = None, question: str | None = None) -> list[range]:
        """The numbers of one model's trials, or one question's, or both. Empty for an unknown name."""
        spans = [self.subject_span(at) for at, each in enumerate(self.subjects) if model in (None, each.id)]
        if question is None:
            return spans
        if question not in self.question_positions:
            return []
        first = self.question_positions[question] * self._trials_per_question
        return [span[first : first + self._trials_per_question] for span in spans]

    def question(self, id: str) -> Question:
        return self.questions[self.question_positions[id]]

    def trials_request(self, span: range) -> tuple[TrialsRequest, int]:
        """The smallest design that holds one model's trials in the span, and its first trial's number."""
        subject = span.start // self.trials_per_subject
        design, first = self._designs[subject], self.subject_span(subject).start
        if isinstance(design, ContentDesign):
            start, last = self._question_position(span[0]), self._question_position(span[-1])
            design = replace(design, questions=design.questions[start : last + 1], paraphraser=None)
            first += start * self._trials_per_question
        return TrialsRequest(
            design=design, seed=self.study.seed, context_apart=True, by_history=bool(self.looks)
        ), first

    async def in_judge_sample(self, numbers: Iterable[int], scoring: ServiceClient) -> list[bool]:
        """Whether each trial's claims are to be checked. Scoring draws the sample, once."""
        size, design = self.study.analysis.sample_size, self._in_order.design
        if not isinstance(design, ContentDesign) or size is None:
            return [True for _ in numbers]
        async with self._drawing:  # All lanes ask at the same moment.
            if self._judge_sample is None:
                lines = _sample_request(design, size)
                sample = await scoring.post("/v1/judge-samples", lines, JudgeSample)
                self._judge_sample = set(sample.positions)
        return [number % self.trials_per_subject in self._judge_sample for number in numbers]

    @cached_property
    def may_need_model(self) -> bool:
        """As far as the study shows. An application's contexts show only in its answers."""
        has_document = bool(self.content and self.content.document)
        return bool(ModelNeedRequest.of(self.questions, self.study.analysis.checker, has_source=has_document))

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.study)

    @cached_property
    def document_hash(self) -> str:
        document = self.content.document if self.content else None
        return blake2b(msgspec.json.encode(document and document.pages), digest_size=12).hexdigest()

    @cached_property
    def question_positions(self) -> dict[str, int]:
        return {question.id: position for position, question in enumerate(self.questions)}

    @cached_property
    def _designs(self) -> list[Design]:
        return [self._in_order.design_for(subject) for subject in self.subjects]

    def _question_position(self, number: int) -> int:
        return number % self.trials_per_subject // self._trials_per_question


def looks_of(study: Study) -> list[int]:
    """Empty unless it may stop early."""
    design = study.design
    if not study.analysis.stop_early:
        return []
    if isinstance(design, ContentDesign):
        return planned_looks("content", len(design.questions))
    return planned_looks("credibility", design.trials)


def _in_asking_order(study: Study) -> Study:
    """Stored responses are numbered by it, so it must never change."""
    if not (study.analysis.stop_early and isinstance(study.design, ContentDesign)):
        return study
    questions = sorted(study.design.questions, key=lambda q: (derive_seed(study.seed, "order", q.id), q.id))
    return replace(study, design=replace(study.design, questions=questions))


async def _sample_request(design: ContentDesign, size: int) -> AsyncIterator[bytes]:
    """The labels of one model's trials, in order. Every model has the same, and so the same sample."""
    yield encode_lines([JudgeSampleRequest(size=size)])
    wordings = [(0, repeat) for repeat in range(design.repeats)]
    wordings += product(range(1, design.variants + 1), range(design.variant_repeats))
    labels = (
        AnswerLabel(question=question.id, variant=variant, repeat=repeat)
        for question, (variant, repeat) in product(design.questions, wordings)
    )
    while page := encode_lines(islice(labels, 2_000)):
        yield page
