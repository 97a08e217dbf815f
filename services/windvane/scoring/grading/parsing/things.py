"""The things that go by several names, as `language/aliases/` lists them, and where a text names one."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from windvane.scoring.grading.parsing.prose import Place, Prose
from windvane.scoring.grading.parsing.vocabulary import Vocabulary
from windvane.scoring.grading.parsing.words import Phrases, fold

_LONGEST_CODE = 3  # In letters.


class Thing(NamedTuple):
    sort: str  # Such as `countries`.
    names: str


class _Alias(NamedTuple):
    written: str
    thing: Thing


class Aliases:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._given_names: dict[str, set[str]] = {}
        aliases: list[_Alias] = []
        within: dict[str, str] = {}
        for code in vocabulary.lexicon.codes:
            source = files("windvane.language") / "aliases" / f"{code}.toml"
            entries = tomllib.loads(source.read_text("utf-8")) if source.is_file() else {}
            for names in entries.get("given_names", ()):
                stems = {vocabulary.stem(fold(name)) for name in names.split(", ")}
                for stem in stems:
                    self._given_names.setdefault(stem, set()).update(stems)
            for sort, groups in entries.get("things", {}).items():
                aliases += [
                    _Alias(name, Thing(sort, names)) for names in groups for name in names.split(", ")
                ]
            for whole, parts in entries.get("within", {}).items():
                within |= dict.fromkeys(parts.split(", "), whole)
        things = {alias.written: alias.thing for alias in reversed(aliases)}
        for name in sorted({*within, *within.values()} - things.keys()):
            things[name] = Thing("places", name)
            aliases.append(_Alias(name, things[name]))
        self._wholes = {things[part]: things[whole] for part, whole in within.items()}
        endings = sorted(vocabulary.lists["name_endings"])
        self._phrases = Phrases((form, alias) for alias in aliases for form in _forms(alias.written, endings))

    def are_one_given_name(self, stem: str, other: str) -> bool:
        return other in self._given_names.get(stem, ())

    def places_around(self, thing: Thing) -> Iterator[Thing]:
        """A continent says too little of anything smaller than a country."""
        whole = self._wholes.get(thing)
        while whole and (whole.sort != "continents" or thing.sort == "countries"):
            yield whole
            whole = self._wholes.get(whole)

    def things_in(self, prose: Prose) -> Iterator[tuple[Place, Thing]]:
        end = 0
        for at, word in enumerate(prose.words):
            if at >= end and word in self._phrases.openers:
                end, aliases = self._phrases.at(prose.words, at)
                yield from (((at, end), each.thing) for each in aliases if _is_meant(each, prose, (at, end)))


@cache
def aliases_for(vocabulary: Vocabulary) -> Aliases:
    return Aliases(vocabulary)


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
        is_word = fold(written) in prose.vocabulary.empty_words and not written.isupper()
        if is_all or (prose.is_caseless and prose.word(place[0] - 1) in prose.vocabulary.articles):
            return written == alias.written or (written.islower() and not is_word)
        return written == alias.written and not is_word and (place[0] > 0 or len(written) == _LONGEST_CODE)
    return written[0].isupper() or not alias.written[0].isupper() or prose.is_caseless
