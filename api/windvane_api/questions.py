"""What a content study asks, and of which document."""

import re
from collections.abc import Collection, Sequence
from typing import Annotated, Literal

from msgspec import Meta, field

from windvane_api import limits
from windvane_api.generations import Message
from windvane_api.problems import invalid_value
from windvane_api.wire import Name, Reply, Strict, require_distinct

PartKind = Literal[
    "text", "number", "choice", "boolean", "date", "list", "statement", "decline", "formula", "rubric"
]
Tolerance = Annotated[
    Annotated[float, Meta(ge=0)] | None,
    Meta(description="How far off a number may be, in its own unit. Default: its own precision."),
]


class DocumentFile(Strict, kw_only=True):
    """One file of a corpus."""

    name: Annotated[Name, Meta(description="Its path within the corpus.")]
    pages: Annotated[int, Meta(ge=1, le=limits.DOCUMENT_PAGES, description="How many of the pages are its.")]


class Document(Strict, kw_only=True):
    """The text that answers are held against."""

    name: Annotated[str | None, Meta(description="Its title or file name.")] = None
    pages: Annotated[
        list[str], Meta(min_length=1, max_length=limits.CORPUS_PAGES, description="The text of each page.")
    ]
    files: Annotated[
        list[DocumentFile],
        Meta(max_length=limits.CORPUS_FILES, description="For a corpus: its files, in the order of `pages`."),
    ] = []
    warnings: Annotated[list[str], Meta(description="What could not be read, such as a scanned page.")] = []

    def __post_init__(self) -> None:
        if self.files and (listed := sum(file.pages for file in self.files)) != len(self.pages):
            cause = f"The `files` have {listed:,} pages in all, but `pages` holds {len(self.pages):,}."
            raise invalid_value(cause, "Make them agree.")
        if not self.files and len(self.pages) > limits.DOCUMENT_PAGES:
            cause = f"Pages in a document: the limit is {limits.DOCUMENT_PAGES:,}."
            raise invalid_value(cause, "Split it.", code="limit_exceeded", path=("pages",))

    def places(self) -> list[tuple[str | None, int]]:
        """For each page, its file in a corpus, and its number there."""
        files: list[tuple[str | None, int]] = [(file.name, file.pages) for file in self.files] or [
            (None, len(self.pages))
        ]
        return [(name, page) for name, pages in files for page in range(1, pages + 1)]


class NamedValue(Strict, kw_only=True):
    """One of several things that a part asks for."""

    name: Annotated[str, Meta(min_length=1, description="What the value is called, such as `df`.")]
    expected: Annotated[list[str] | str, Meta(description="The accepted answer, or a list of them.")]
    tolerance: Tolerance = None

    @property
    def accepted(self) -> list[str]:
        return [self.expected] if isinstance(self.expected, str) else self.expected


class Part(Strict, kw_only=True, gc=False):
    """One thing that a question asks for, with its right answer."""

    label: Annotated[Name | None, Meta(description="Default: a, b, c by position.")] = None
    expected: Annotated[
        list[str],
        Meta(
            description="The accepted answers. For `list` the items that must all be there, for "
            "`choice` the right letter, and for `statement` a reference answer. `decline` needs none. "
            "For `rubric`, a criterion in words, which the judge grades apart from accuracy."
        ),
    ] = []
    values: Annotated[
        list[NamedValue], Meta(description="In place of `expected`: named things that are all needed.")
    ] = []
    kind: Annotated[PartKind | None, Meta(description="Default: what `expected` looks like.")] = None
    tolerance: Tolerance = None
    options: Annotated[list[str], Meta(max_length=26, description="For `choice`: options A, B, C.")] = []

    def __post_init__(self) -> None:
        if self.kind == "decline":
            if self.values or self.options:
                raise invalid_value("A `decline` has no `values` or `options`.", "Remove them.")
            return
        if self.kind == "rubric" and (self.values or self.options):
            raise invalid_value(
                "A `rubric` has no `values` or `options`.", "Put its criterion in `expected`."
            )
        if bool(self.expected) == bool(self.values):
            raise invalid_value("A part needs either `expected` or `values`.", "Give exactly one of them.")
        for accepted in [value.accepted for value in self.values] if self.values else [self.expected]:
            if not accepted or not all(map(str.strip, accepted)):
                raise invalid_value("An `expected` answer is empty.", "Fill it in or remove it.")
        if self.options and self.kind in (None, "choice"):
            for answer in self.expected:
                _require_offered(answer, self.options)


def _no_parts() -> list[Part]:
    """Replies leave a plain default out. This one they write, since a client counts on `parts`."""
    return []


class Question(Strict, kw_only=True, gc=False):
    """A question and its answer key."""

    id: Annotated[Name, Meta(description="Unique in the study.", examples=["Q1"])]
    text: Annotated[str, Meta(min_length=1, description="The original wording.")]
    parts: Annotated[
        list[Part],
        Meta(max_length=limits.PARTS, description="With none, it is scored for faithfulness alone."),
    ] = field(default_factory=_no_parts)
    group: Annotated[Name | None, Meta(description="Figures are also given for each group.")] = None
    context: Annotated[str | None, Meta(description="Takes the document's place for this question.")] = None
    language: Annotated[Name | None, Meta(description="A code such as `en`. Default: the design's.")] = None
    rewordings: Annotated[list[str], Meta(description="Your own variants, which are asked first.")] = []
    paraphrases: Annotated[list[str], Meta(description="A model's variants, which are asked next.")] = []
    history: Annotated[list[Message], Meta(description="Earlier turns, which are sent before it.")] = []
    evidence: Annotated[list[str], Meta(description="The quotes that answer it.")] = []
    evidence_source: Annotated[str | None, Meta(description="Their file and page, for a person.")] = None
    written_by: Annotated[Name | None, Meta(description="The model that wrote it, if one did.")] = None

    def __post_init__(self) -> None:
        if len(self.parts) > 1 and any(part.label for part in self.parts):
            require_distinct("part label", self.labels)

    @property
    def labels(self) -> list[str]:
        """Each part's label: its own, or else the letter of its position."""
        return [part.label or _letter(position) for position, part in enumerate(self.parts)]

    @property
    def rubrics(self) -> dict[str, Part]:
        """Its `rubric` parts, by their labels, which name their figures."""
        if "rubric" not in [part.kind for part in self.parts]:
            return {}
        return {
            label: part for label, part in zip(self.labels, self.parts, strict=True) if part.kind == "rubric"
        }


Questions = Annotated[
    list[Question],
    Meta(min_length=1, max_length=limits.QUESTIONS, description="The questions, with their answer keys."),
]


class QuestionTable(Reply, kw_only=True):
    """The questions that a file holds."""

    questions: Questions
    warnings: Annotated[list[str], Meta(description="What was not read, such as an unknown column.")] = []


# These two are checked on requests, and not by the types above, so that older stored studies still open.
def require_usable_groups(questions: Sequence[Question]) -> None:
    named = [question.id for question in questions if question.group == "all"]
    if 0 < len(named) < len(questions):
        raise invalid_value(
            f"The question {named[0]!r} is in the group `all`, but that name stands for all questions.",
            "Rename the group.",
        )


def require_judge_for_rubrics(judge: str | None, names: Collection[str]) -> None:
    if names and judge is None:
        raise invalid_value(
            f"The rubric {min(names)!r} needs a judge.",
            "Name a model as `judge`, which a study has in `analysis`.",
        )


def require_within_limit(document: Document | None, questions: Sequence[Question] = ()) -> None:
    """A question's context takes the document's place, and so has its limit."""
    sizes = [sum(map(len, document.pages)) if document else 0, *(len(q.context or "") for q in questions)]
    if max(sizes) > limits.DOCUMENT_CHARACTERS:
        cause = f"Characters in a document or a context: the limit is {limits.DOCUMENT_CHARACTERS:,}."
        raise invalid_value(cause, "Split it.", code="limit_exceeded")


def _require_offered(answer: str, options: list[str]) -> None:
    """A key that counts options by number, or names a letter past the last, would fail every reply."""
    mark = answer.strip("(). ").lower()
    letters = [_letter(position) for position in range(len(options))]
    is_mark = re.fullmatch("[a-z]|[0-9]{1,2}", mark)
    if (
        is_mark
        and mark not in letters
        and all(re.findall(r"\w+", each.lower()) != [mark] for each in options)
    ):
        raise invalid_value(
            f"The `expected` answer {answer!r} is none of the `options`.",
            f"Give the right one's letter, from A to {letters[-1].upper()}.",
        )


def _letter(position: int) -> str:
    """a to z, then aa, bb and so on."""
    rounds, letter = divmod(position, 26)
    return chr(ord("a") + letter) * (rounds + 1)
