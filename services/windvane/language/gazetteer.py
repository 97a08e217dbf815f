"""Entities that go by several names, as `aliases/` lists them, and where a text names one."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from windvane.language.lexicon import read_word_lists
from windvane.language.tokenized_text import TokenizedText, WordSpan
from windvane.language.tokenizer import PhraseTable, fold
from windvane.language.vocabulary import Vocabulary

_LONGEST_CODE = 3  # In letters.


class Entity(NamedTuple):
    category: str  # Such as `countries`.
    names: str


class _Alias(NamedTuple):
    written: str
    entity: Entity


class Gazetteer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._given_names: dict[str, set[str]] = {}
        aliases: list[_Alias] = []
        within: dict[str, str] = {}
        for code in vocabulary.lexicon.codes:
            entries = read_word_lists("aliases", code)
            for names in entries.get("given_names", ()):
                stems = {vocabulary.stem(fold(name)) for name in names.split(", ")}
                for stem in stems:
                    self._given_names.setdefault(stem, set()).update(stems)
            for category, groups in entries.get("things", {}).items():
                for names in groups:
                    aliases += [_Alias(name, Entity(category, names)) for name in names.split(", ")]
            for whole, parts in entries.get("within", {}).items():
                within |= dict.fromkeys(parts.split(", "), whole)
        entities = {alias.written: alias.entity for alias in reversed(aliases)}
        for name in sorted({*within, *within.values()} - entities.keys()):
            entities[name] = Entity("places", name)
            aliases.append(_Alias(name, entities[name]))
        self._wholes = {entities[part]: entities[whole] for part, whole in within.items()}
        endings = sorted(vocabulary.lists["name_endings"])
        self._phrases = PhraseTable(
            (form, each) for each in aliases for form in _forms(each.written, endings)
        )

    def are_one_given_name(self, stem: str, other: str) -> bool:
        return other in self._given_names.get(stem, ())

    def enclosing_places(self, entity: Entity) -> Iterator[Entity]:
        """A continent says too little of anything smaller than a country."""
        whole = self._wholes.get(entity)
        while whole and (whole.category != "continents" or entity.category == "countries"):
            yield whole
            whole = self._wholes.get(whole)

    def find_entities(self, tokens: TokenizedText) -> Iterator[tuple[WordSpan, Entity]]:
        span = 0, 0
        for start, end, alias in self._phrases.find_all(tokens.words):
            span = (start, end) if start >= span[1] else span
            if start == span[0] and _is_meant(alias, tokens, span):
                yield span, alias.entity


gazetteer_for = cache(Gazetteer)


def _forms(written: str, endings: list[str]) -> list[str]:
    """`Russian` is also `Russians`, and `EU` is also `E.U.`"""
    if written.isupper() and written.isalpha():
        return [written, ".".join(written)]
    return [written] if _is_code(written) else [written, *(written + ending for ending in endings)]


def _is_code(written: str) -> bool:
    return len(written) < _LONGEST_CODE or (len(written) == _LONGEST_CODE and written.isupper())


def _is_meant(alias: _Alias, tokens: TokenizedText, span: WordSpan) -> bool:
    """`CO` is not `Co`, `polish` is not Polish, and an opening `OK` is not Oklahoma."""
    written = "".join(tokens.written[slice(*span)])
    is_all = span == (0, tokens.size)
    if _is_code(alias.written) and written.isalpha():
        is_word = fold(written) in tokens.vocabulary.lists["skipped"] and not written.isupper()
        if is_all or (tokens.is_caseless and tokens.is_a("article", span[0] - 1)):
            return written == alias.written or (written.islower() and not is_word)
        return written == alias.written and not is_word and (span[0] > 0 or len(written) == _LONGEST_CODE)
    return written[0].isupper() or not alias.written[0].isupper() or tokens.is_caseless
