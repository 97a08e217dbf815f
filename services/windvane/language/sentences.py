"""Where sentences begin and end."""

import re
from collections.abc import Iterator

from windvane.language.tokenizer import words_of
from windvane.language.vocabulary import Vocabulary

LONGEST_SENTENCE = 800  # Code points. Text with no full stops is cut into pieces of this size.

# A line break before a lower-case word only wraps a line, unless that word is a label such as "b)".
_BREAK = re.compile(
    r"""(?P<stop>[.!?…؟।۔]["'”’»)\]*]{0,3})(?=\s)
      | [。！？]
      | \n(?![^\S\n]{0,8}[a-zß-öø-ÿа-я](?![.):]))""",
    re.VERBOSE,
)
_NEXT_CHARACTER = re.compile(r"\s{0,8}(.)", re.DOTALL)
_ABBREVIATION = re.compile(
    r"""(?:^|[\s(\[.])
        (?:[^\W\d_]|Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|Inc|Ltd|Co|Gen|Gov|Sen|Rev|Mt|al|vs|cf|pp|approx|ca|[Ff]igs?|[Vv]ol
          |Jan|Feb|Aug|Sept?|Oct|Nov|Dec|bzw|vgl|Abb|Tab|Nr|Abs|Mio|Mrd)$""",
    re.VERBOSE,
)
# "No. 3" and the German "am 3. Mai" run on, but "No. It was" and "in week 3. Then" do not.
_NUMBERED = re.compile(r"\bNo\. \d|\b(?i:am|vom|zum|im|dem|den|der|das|bis) \d{1,2}\. ")


def sentence_spans(text: str, start: int = 0) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, heading or table row, without the white space around it."""
    for found in _BREAK.finditer(text, start):
        if found["stop"] == ".":
            is_end = ends_sentence(text, found.start())
        else:
            following = found["stop"] and _NEXT_CHARACTER.match(text, found.end())
            is_end = not (following and following[1].islower())
        if is_end:
            yield from _pieces(text, start, found.end())
            start = found.end()
    yield from _pieces(text, start, len(text))


def ends_sentence(text: str, dot: int, vocabulary: Vocabulary | None = None) -> bool:
    """Whether the full stop there ends one. A language adds its own abbreviations, and `20. Juli`."""
    numbered = _NUMBERED.search(text, max(0, dot - 7), dot + 3)
    if _ABBREVIATION.search(text[max(0, dot - 8) : dot]) or (numbered and numbered.end() > dot):
        return False
    if vocabulary is None or not (before := words_of(text[max(0, dot - 16) : dot])):
        return True
    if before[-1].isdecimal():
        return len(before[-1]) > 2 or vocabulary.months.keys().isdisjoint(words_of(text[dot : dot + 20])[:1])
    return before[-1] not in vocabulary.lists["abbreviations"]


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        cut = end
        if end - start > LONGEST_SENTENCE:
            cut = start + LONGEST_SENTENCE
            cut = text.rfind(" ", start + LONGEST_SENTENCE // 2, cut) + 1 or cut
        piece = text[start:cut]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(stripped)
        start = cut
