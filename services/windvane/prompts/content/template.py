"""The user's message: a plain-text template with two placeholders, and the options of a choice."""

import re
from itertools import pairwise
from string import ascii_uppercase

from windvane_api.problems import invalid
from windvane_api.questions import Question

CONTEXT = "{context}"
QUESTION = "{question}"
_PLACEHOLDER = re.compile(r"\{context\}|\{question\}")
_SPACE = re.compile(r"\s")


class Template:
    """Fills a template as one message, or with `context_apart` as several, to store the document once.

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


def with_options(wording: str, question: Question) -> str:
    """The wording, then a lettered list for each part whose options it leaves out."""
    lines = [wording]
    for position, part in enumerate(question.parts):
        if not all(_names(wording, option) for option in part.options):
            if len(question.parts) > 1:
                lines.append(f"({question.labels[position]})")
            lines += map("{}. {}".format, ascii_uppercase, part.options)
    return "\n".join(lines)


def _names(wording: str, option: str) -> bool:
    option = option.strip()
    return option in wording and re.search(rf"(?<!\w){re.escape(option)}(?!\w)", wording) is not None
