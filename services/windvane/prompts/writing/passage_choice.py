"""Which group each question belongs to, and which passage it is written from."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple, TypeVar

from windvane.chassis.seeds import derive_seed
from windvane.language.passages import PassageIndex, split_passages
from windvane.language.sentences import sentence_spans
from windvane_api.questions import Document

T = TypeVar("T")
Group = Literal["easy", "complex", "unanswerable"]

PASSAGE_LENGTH = 1_000  # Code points: room for the two or three facts of a complex question.
_LEAST_WORDS = 6
_HEADING = re.compile(r"^#{1,6} +(.+)$", re.MULTILINE)
_TABLE_HEADER = re.compile(r"^(\|.*\|)\n\|[-:| ]+\|$", re.MULTILINE)
_CITATION = re.compile(r"\b(?:19|20)\d\d; ?\d+(?:\(\d+\))?:|\bdoi[:.]|\bet al\.? [A-Z]|https?://")

# A job sends its document again with each step.
passage_index = lru_cache(maxsize=2)(lambda pages: PassageIndex(split_passages(pages, PASSAGE_LENGTH)))


class Excerpt(NamedTuple):
    page: int  # From 1, among all pages.
    title: str
    text: str
    sentence: str | None = None
    """What to ask about, so that several questions on one passage differ."""


class PassageChoice:
    """Each question has its own stretch of the document, from which each of its drafts takes a passage."""

    def __init__(self, document: Document, count: int, unanswerable: float, seed: int) -> None:
        self.index: PassageIndex = passage_index(tuple(document.pages))
        self.document, self.places, self._seed = document, document.places(), seed
        self.groups = _groups(count, unanswerable)
        everything = range(len(self.index.passages))
        usable = [at for at in everything if _is_prose(self.index.passages[at].text)] or list(everything)
        files = [list(each) for _, each in groupby(usable, self._file_of)]
        declines = self.groups.count("unanswerable")
        stretches = {False: _stretches(files, count - declines), True: _stretches(files, declines)}
        self._stretches = [next(stretches[group == "unanswerable"]) for group in self.groups]

    def excerpt(self, place: int, attempt: int) -> Excerpt:
        stretch = self._stretches[place]
        position = stretch[(derive_seed(self._seed, "passage", place) + attempt) % len(stretch)]
        excerpt = self.passage(position)
        sentences = [excerpt.text[start:end] for start, end in sentence_spans(excerpt.text)]
        if len(stretch) > 1 or len(facts := list(filter(_states_something, sentences))) < 2:
            return excerpt
        # Places that are next to each other take sentences that are.
        return excerpt._replace(
            sentence=facts[(self._seed + place + attempt * (len(facts) // 4 + 1)) % len(facts)]
        )

    def passage(self, position: int) -> Excerpt:
        page, text = self.index.passages[position]
        return Excerpt(page, self.title(page, text), self.with_table_header(page, text))

    def title(self, page: int, text: str) -> str:
        """Its file, and the heading above it."""
        whole = self.document.pages[page - 1]
        headings = _HEADING.findall(whole, 0, max(0, whole.find(text)))
        return ": ".join(
            filter(None, [self.places[page - 1][0], *dict.fromkeys(headings[:1] + headings[-1:])])
        )

    def with_table_header(self, page: int, text: str) -> str:
        """A row means nothing without it."""
        whole = self.document.pages[page - 1]
        headers = list(_TABLE_HEADER.finditer(whole, 0, max(0, whole.find(text)))) if text[:1] == "|" else []
        return f"{headers[-1][0]}\n{text}" if headers and not _TABLE_HEADER.match(text) else text

    def cited(self, page: int) -> str:
        file, number = self.places[page - 1]
        return ", ".join(filter(None, [file or self.document.name, f"p. {number}"]))

    def _file_of(self, position: int) -> str | None:
        return self.places[self.index.passages[position].page - 1][0]


def _groups(count: int, unanswerable: float) -> list[Group]:
    """Mixed evenly, so that each group covers the whole document."""
    groups: list[Group] = []
    answerable = 0
    for place in range(count):
        if int((place + 1) * unanswerable + 0.5) > place - answerable:
            groups.append("unanswerable")
        else:
            groups.append("complex" if answerable % 2 else "easy")
            answerable += 1
    return groups


def _stretches(files: Sequence[list[int]], count: int) -> Iterator[list[int]]:
    """Every file gets a question if there are enough, and the rest go by length."""
    if count < len(files):
        yield from ([at for file in each for at in file] for each in _cut(files, count))
        return
    spare, total, passages, given = count - len(files), sum(map(len, files)), 0, 0
    for file in files:
        passages += len(file)
        more = round(spare * passages / total) - given
        given += more
        yield from _cut(file, 1 + more)


def _cut(items: Sequence[T], count: int) -> Iterator[list[T]]:
    for piece in range(count):
        start = piece * len(items) // count
        yield list(items[start : max(start + 1, (piece + 1) * len(items) // count)])


def _is_prose(text: str) -> bool:
    """Not a list of references, nor only headings."""
    return len(_CITATION.findall(text)) < 3 and _states_something(_HEADING.sub("", text))


def _states_something(text: str) -> bool:
    is_long = len(text.split()) >= _LEAST_WORDS or (len(text) >= 2 * _LEAST_WORDS and " " not in text)
    return is_long and not text.startswith("#") and any(map(str.isalpha, text))
