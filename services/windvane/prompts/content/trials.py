"""A content design as trials: each question's wordings, filled into the template, with their repeats."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from string import ascii_uppercase

from windvane.chassis.seeds import derive_seed
from windvane.prompts.content.retrieval import ContextRetriever
from windvane.prompts.content.variants import wordings
from windvane_api import limits
from windvane_api.designs import ContentDesign
from windvane_api.generations import Message
from windvane_api.problems import invalid, too_large
from windvane_api.questions import Question
from windvane_api.trials import Trial

CONTEXT = "{context}"
QUESTION = "{question}"
_PLACEHOLDER = re.compile(r"\{context\}|\{question\}")
_SPACE = re.compile(r"\s")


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
        self._template = _Template(design.template, context_apart=context_apart)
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
        design, warnings = self._design, list(self._design.warnings)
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
                texts = self._template.fill(context, _with_options(wording.text, question))
                *document, last = (Message(role="user", content=text) for text in texts)
                messages = [*self._system, *self._before(document, question.history), last]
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

    def _before(self, document: list[Message], history: list[Message]) -> list[Message]:
        """The document opens a conversation, so that a server can cache it. A template is the last turn."""
        if self._design.template is not None:
            return history + document
        instructions = list(takewhile(lambda turn: turn.role == "system", history))
        return instructions + document + history[len(instructions) :]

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


class _Template:
    """Plain text with two placeholders, which runs no code.

    It fills one message, or with `context_apart` several, so that the document is stored once.
    Those are cut only after white space, where the gateway joins them again without adding anything.
    """

    def __init__(self, source: str | None, *, context_apart: bool) -> None:
        if source is not None and QUESTION not in source:
            cause = f"it holds no {QUESTION}, so no question would be asked."
            remedy = f"Put {QUESTION} where the question belongs, and {CONTEXT} where the document does."
            raise invalid(cause, remedy, path=("design", "template"))
        if source is None:
            self._with_context = [CONTEXT, QUESTION]
        else:
            self._with_context = _split(source) if context_apart else [source]
        self._without_context = [source or QUESTION]
        self.contexts = sum(message.count(CONTEXT) for message in self._with_context)
        self.questions = sum(message.count(QUESTION) for message in self._with_context)

    def fill(self, context: str, question: str) -> list[str]:
        """The text of each message. A placeholder within the context or the question stays as it is."""
        values = {CONTEXT: context, QUESTION: question}
        messages = self._with_context if context and not context.isspace() else self._without_context
        return [_PLACEHOLDER.sub(lambda found: values[found[0]], message) for message in messages]


def _split(source: str) -> list[str]:
    """Split the context from the question: after the last line end between them, else the last space."""
    cuts = [0]
    for left, right in pairwise(_PLACEHOLDER.finditer(source)):
        spaces = [space.end() for space in _SPACE.finditer(source, left.end(), right.start())]
        if spaces and left[0] != right[0]:
            cuts.append(source.rfind("\n", left.end(), right.start()) + 1 or spaces[-1])
    return [source[start:end] for start, end in pairwise([*cuts, len(source)])]


def _with_options(wording: str, question: Question) -> str:
    """The wording, then a lettered list for each part whose options it leaves out."""
    lines = [wording]
    for position, part in enumerate(question.parts):
        if not all(_mentions(wording, option) for option in part.options):
            if len(question.parts) - len(question.rubrics) > 1:
                lines.append(f"({question.labels[position]})")
            lines += map("{}. {}".format, ascii_uppercase, part.options)
    return "\n".join(lines)


def _mentions(wording: str, option: str) -> bool:
    option = option.strip()
    return option in wording and re.search(rf"(?<!\w){re.escape(option)}(?!\w)", wording) is not None
