"""Where an accepted answer stands in a reply, word for word."""

import re
from functools import cached_property

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.parsing.prose import Place, Prose
from windvane.scoring.grading.parsing.terms import Terms, is_number
from windvane.scoring.grading.parsing.typography import plain
from windvane.scoring.grading.reading import Reading

_GLOSS = re.compile(r"\([^()]*\)")


class Name:
    """One accepted answer."""

    def __init__(self, text: str, asking: Asking, *, is_item: bool = False) -> None:
        self.asking = asking
        self.is_item = is_item  # Of a list, whose items a hyphen may join.
        self.prose = Prose(text, asking.vocabulary)
        self.terms = Terms(self.prose)

    @cached_property
    def is_proper(self) -> bool:
        """Whether each of its words has a capital, as a person's or a place's name does."""
        initials = [self.prose.written[start][0] for start, _ in self.terms.places]
        return any(map(str.isupper, initials)) and not any(map(str.islower, initials))

    @cached_property
    def core(self) -> range:
        """The terms of the name within a description: `Saint Helena`, in `on the island of Saint Helena`."""
        capitals = "".join("X" if self.prose.written[at][0].isupper() else "x" for at, _ in self.terms.places)
        end = capitals.rfind("X") + 1
        is_sentence_case = end == 1 and self.terms.places[0][0] == 0
        return range(0) if self.is_proper or is_sentence_case else range(capitals.rfind("x", 0, end) + 1, end)

    @cached_property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.terms.terms))

    def has_title_at(self, position: int) -> bool:
        """`President Lincoln` can do without its title. `The President of France` cannot."""
        is_office = self.prose.is_a("of", self.terms.places[position][1])
        return self.terms.terms[position] in self.prose.vocabulary.titles and not is_office

    def places_in(self, reading: Reading) -> list[Place]:
        if not self.terms.terms:
            return self._small_words_in(reading)
        return [
            place for place in reading.terms.find(self.terms.joined) if not self.is_renamed(reading, *place)
        ]

    def may_differ(self, reading: Reading, start: int, end: int) -> bool:
        """Kansas City may or may not be meant for Kansas, and `Germany` for `German`."""
        if not self.terms.terms or reading.is_a("renaming", start - 1):
            return reading.size > end - start
        if end - start > 1 or not self.is_proper:
            return False
        if reading.words[start].endswith("'s") and reading.clause[start]:  # Norway, Sweden's neighbour
            return True
        is_inflected = reading.words[start].removesuffix("'s") not in self.prose.words
        return is_inflected or (
            reading.runs_on(end) and reading.written[end][0].isupper() and reading.is_news(end)
        )

    def _small_words_in(self, reading: Reading) -> list[Place]:
        """`The Who` and `It` are told from `the who` and `it` by their capitals, or by standing alone."""
        size, places = self.prose.size, []
        for at in range(reading.size if size else 0):
            if reading.words[at : at + size] == self.prose.words:
                is_capital = reading.written[at + size - 1][0].isupper() and not reading.opens_clause(
                    at + size - 1
                )
                is_offered = reading.opens_clause(at) or reading.is_a("copula", at - 1)
                places += (
                    [(at, at + size)] if is_capital or (is_offered and not reading.runs_on(at + size)) else []
                )
        return places

    def is_renamed(self, reading: Reading, start: int, end: int) -> bool:
        """South Sudan is not Sudan, nor Guinea-Bissau Guinea. But north London is in London."""
        if reading.is_a("renaming", start - 1) and reading.runs_on(start) and reading.is_news(start - 1):
            is_prefix = reading.gaps[start] == "-"
            if is_prefix or (reading.may_be_name(start - 1) and not self.asking.asks("place")):
                return True
        if end - start > 1 or not self.is_proper or end == reading.size:
            return False
        is_compound = reading.gaps[end] == "-" and reading.written[end].istitle() and not self.is_item
        is_extended = (
            reading.is_a("renaming_after", end) and reading.runs_on(end) and reading.written[end].istitle()
        )
        return (is_compound or is_extended) and reading.is_news(end)


def names_for(accepted: str, asking: Asking, *, is_item: bool = False) -> list[Name]:
    """An accepted answer, also without its gloss (`copper (Cu)`), and each side of `Alice or Louise`.

    Of `the American actor Bryan Cranston`, the name alone is one too.
    """
    text = plain(_mended(accepted))
    forms = [text, _GLOSS.sub(" ", text)] if "(" in text else [text]
    for word in asking.vocabulary.lists["or"]:
        sides = text.split(f" {word} ")
        if len(sides) == 2 and _are_alternatives(*(Name(side, asking) for side in sides)):
            forms += sides
    names = [Name(form, asking, is_item=is_item) for form in forms]
    if person := _person_described(names[0]):
        names.append(Name(person, asking, is_item=is_item))
    return names


def _are_alternatives(left: Name, right: Name) -> bool:
    """Not `18 or older`, nor `red or white wine`."""
    is_even = len(left.terms.terms) == len(right.terms.terms) > 0
    return is_even and (right.is_proper or not (left.has_numbers or right.has_numbers))


def _person_described(name: Name) -> str:
    core, prose = name.core, name.prose
    if len(core) < 2 or not core.start or core.stop < len(name.terms.terms) or not name.asking.asks("person"):
        return ""
    start = name.terms.places[core.start][0]
    is_beside_description = name.terms.places[core.start - 1][1] == start and not prose.is_a(
        "name_particles", start - 1
    )
    return prose.text[prose.span(start, start + 1)[0] :] if is_beside_description else ""


def _mended(text: str) -> str:
    """`DÃ¡in` is `Dáin`, after a trip through the wrong encoding."""
    if text.isascii():
        return text
    try:
        return text.encode("cp1252").decode()
    except UnicodeError:
        return text
