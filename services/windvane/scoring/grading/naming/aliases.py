"""An answer under another of its names: `Holland` or `the Dutch` for the Netherlands, `CO2`, `Bill`."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from windvane.scoring.grading.naming.names import Name
from windvane.scoring.grading.parsing.prose import Place, Prose
from windvane.scoring.grading.parsing.vocabulary import Vocabulary
from windvane.scoring.grading.parsing.words import Phrases, fold
from windvane.scoring.grading.reading import NOT_ASSERTED, Reading

_LONGEST_CODE = 3  # In letters.


class Thing(NamedTuple):
    sort: str  # Such as `countries`.
    names: str


class _Alias(NamedTuple):
    written: str
    thing: Thing


class Aliases:
    """What `language/aliases/` holds for a vocabulary's languages."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._given_names: dict[str, set[str]] = {}
        aliases: list[_Alias] = []
        for code in vocabulary.lexicon.codes:
            source = files("windvane.language") / "aliases" / f"{code}.toml"
            entries = tomllib.loads(source.read_text("utf-8")) if source.is_file() else {}
            for names in entries.get("given_names", ()):
                stems = {vocabulary.stem(fold(name)) for name in names.split(", ")}
                for stem in stems:
                    self._given_names.setdefault(stem, set()).update(stems)
            for sort, things in entries.get("things", {}).items():
                aliases += [
                    _Alias(name, Thing(sort, names)) for names in things for name in names.split(", ")
                ]
        endings = sorted(vocabulary.lists["name_endings"])
        self._phrases = Phrases((form, alias) for alias in aliases for form in _forms(alias.written, endings))

    def are_one_given_name(self, stem: str, other: str) -> bool:
        return other in self._given_names.get(stem, ())

    def things_in(self, prose: Prose) -> Iterator[tuple[Place, Thing]]:
        end = 0
        for at, word in enumerate(prose.words):
            if at >= end and word in self._phrases.openers:
                end, aliases = self._phrases.at(prose.words, at)
                yield from (((at, end), each.thing) for each in aliases if _is_meant(each, prose, (at, end)))


@cache
def aliases_for(vocabulary: Vocabulary) -> Aliases:
    return Aliases(vocabulary)


def by_alias(names: Sequence[Name], reading: Reading) -> Place | None:
    """Where the reply names what an accepted answer names, and nothing else of that sort."""
    aliases = aliases_for(reading.vocabulary)
    wanted = {
        thing for name in names for place, thing in aliases.things_in(name.prose) if _is_all_of(name, place)
    }
    if not wanted or reading.asking.asks("wording"):
        return None
    # "What is Bombay called today?" is not answered by "Bombay".
    given = {thing for _, thing in aliases.things_in(reading.asking.prose)}
    said = [
        (place, thing)
        for place, thing in aliases.things_in(reading)
        if thing not in given and not reading.stance[place[0]] & NOT_ASSERTED
    ]
    places = {place for place, thing in said if thing in wanted}
    sorts = {thing.sort for thing in wanted}
    if not reading.crowded and any(thing.sort in sorts and place not in places for place, thing in said):
        return None
    return min((place for place in places if _stands_alone(place, reading)), default=None)


def _forms(written: str, endings: list[str]) -> list[str]:
    """`Russian` is also `Russians`, and `EU` is also `E.U.`"""
    if written.isupper() and written.isalpha():
        return [written, ".".join(written)]
    return [written] if _is_code(written) else [written, *(written + ending for ending in endings)]


def _is_code(written: str) -> bool:
    return len(written) < _LONGEST_CODE or (len(written) == _LONGEST_CODE and written.isupper())


def _is_meant(alias: _Alias, prose: Prose, place: Place) -> bool:
    """`CO` is not `Co`, `polish` is not Polish, and an opening `OK` is not Oklahoma."""
    written = "".join(prose.written[slice(*place)])
    is_all = place == (0, prose.size)
    if _is_code(alias.written) and written.isalpha():
        is_word = fold(written) in prose.vocabulary.mute_words and not written.isupper()
        if is_all:
            return written == alias.written or (written.islower() and not is_word)
        return written == alias.written and not is_word and (place[0] > 0 or len(written) == _LONGEST_CODE)
    return written[0].isupper() or not alias.written[0].isupper() or prose.text.islower()


def _is_all_of(name: Name, place: Place) -> bool:
    return all(place[0] <= start < place[1] for start, _ in name.terms.places)


def _stands_alone(place: Place, reading: Reading) -> bool:
    """`French Guiana` and `Latin American` are other names. `The Russian Empire` is still Russia."""
    start, end = place

    def is_name(at: int) -> bool:
        return reading.written[at][0].isupper() and reading.is_news(at) and not reading.is_a("realms", at)

    if reading.runs_on(start) and (is_name(start - 1) or reading.is_a("renaming", start - 1)):
        return False
    return not (reading.written[start][0].isupper() and reading.runs_on(end) and is_name(end))
