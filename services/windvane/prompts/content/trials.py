"""A content design as trials: question by question, each wording with its repeats."""

from collections.abc import Iterator
from itertools import islice

from windvane.chassis.seeds import derive_seed
from windvane.prompts.content.retrieval import ContextRetriever
from windvane.prompts.content.template import CONTEXT, Template, with_options
from windvane.prompts.content.variants import wordings
from windvane_api import limits
from windvane_api.designs import ContentDesign
from windvane_api.generations import Message
from windvane_api.problems import invalid, too_large
from windvane_api.questions import Question
from windvane_api.trials import Trial


class ContentTrials:
    """Checks a design at once, and makes its trials only as they are asked for."""

    def __init__(self, design: ContentDesign, seed: int, *, context_apart: bool) -> None:
        if design.paraphraser is not None:
            raise invalid(
                "this route calls no model.",
                "Post the design to /v1/paraphrases, then send it here with the questions that come back "
                "and without `paraphraser`.",
                path=("design", "paraphraser"),
            )
        self._design = design
        self._seed = seed
        self._template = Template(design.template, context_apart=context_apart)
        self._retriever = ContextRetriever(design)
        self._system = [Message(role="system", content=design.system)] if design.system else []
        self._per_question = design.repeats + design.variants * design.variant_repeats
        self._check_questions()

    def __len__(self) -> int:
        return len(self._design.questions) * self._per_question

    def starting_at(self, position: int) -> Iterator[Trial]:
        first, skip = divmod(position, self._per_question)
        for question in self._design.questions[first:]:
            yield from self._trials_of(question, skip)
            skip = 0

    def warnings(self) -> list[str]:
        design, warnings = self._design, []
        if not self._template.contexts and (design.document or any(q.context for q in design.questions)):
            warnings.append(
                f"The template holds no {CONTEXT}, so the model is shown neither the document nor a "
                f"question's context. Add {CONTEXT} unless you mean that."
            )
        most = max(len(question.rewordings) for question in design.questions)
        if most > design.variants > 0:
            warnings.append(
                f"A question has {most} rewordings, but `variants` is {design.variants}, so the last of "
                "them are not asked. Raise `variants` to ask them all."
            )
        return warnings

    def _trials_of(self, question: Question, skip: int) -> Iterator[Trial]:
        design = self._design
        context = self._retriever.context_for(question)
        asked = islice(wordings(question, design.language, self._seed), design.variants + 1)
        for variant, wording in enumerate(asked):
            repeats = design.variant_repeats if variant else design.repeats
            if skip < repeats:
                texts = self._template.fill(context, with_options(wording.text, question))
                messages = self._system + [Message(role="user", content=text) for text in texts]
                for repeat in range(skip, repeats):
                    yield Trial(
                        id=f"{question.id}:v{variant}:r{repeat}",
                        messages=messages,
                        seed=self._sampling_seed(question, variant, repeat),
                        question=question.id,
                        variant=variant,
                        repeat=repeat,
                        variant_kind=wording.kind,
                    )
            skip = max(0, skip - repeats)

    def _sampling_seed(self, question: Question, variant: int, repeat: int) -> int:
        if self._design.repeat_seeds == "fixed":
            return self._seed % 2**31
        return derive_seed(self._seed, "content", question.id, variant, repeat)

    def _check_questions(self) -> None:
        document = sum(map(len, self._design.document.pages)) if self._design.document else 0
        for position, question in enumerate(self._design.questions):
            if question.text.isspace():
                path = "design", "questions", position, "text"
                raise invalid("it is blank.", "Write the question there.", path=path)
            context = document if question.context is None else len(question.context)
            wording = max(map(len, [question.text, *question.rewordings, *question.paraphrases]))
            if context * self._template.contexts + wording * self._template.questions > limits.BODY_BYTES:
                what = f"the prompt of question {question.id!r}"
                error = too_large(what, limits.BODY_BYTES, "Use each placeholder once.")
                raise error.at(path=("design", "template"))
