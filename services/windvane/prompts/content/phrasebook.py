"""The rewordings that are safe in each language. `phrasebooks/en.toml` says what each entry is for."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from windvane.language.detection import detect_language

_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-zÀ-ɏ]")


@dataclass(frozen=True)
class Phrasebook:
    caseless: bool
    telltales: frozenset[str]
    requests: frozenset[str]
    frames: list[str]
    about_wording: re.Pattern[str]
    synonyms: re.Pattern[str]  # One group for each of `replacements`.
    replacements: list[str]
    word_orders: list[tuple[re.Pattern[str], str]]
    instruction: re.Pattern[str]
    typos: dict[str, str]

    def fits(self, text: str) -> bool:
        """Whether a text is in this language. A study that names none is only assumed to be English."""
        words = _WORD.findall(text.lower())
        if not text.isascii() and 4 * len(_OTHER_SCRIPT.findall(text)) > sum(map(len, words)):
            return False
        return 20 * sum(word in self.telltales for word in words) > len(words)


def phrasebook_for(language: str) -> Phrasebook | None:
    """The phrasebook for a code such as `de` or `de-AT`, if there is one."""
    return _phrasebooks().get(_code(language))


def phrasebook_of(text: str, language: str) -> Phrasebook | None:
    """That of the language named, unless the text shows another, as it may where a study names none."""
    named = phrasebook_for(language)
    if named and named.fits(text):
        return named
    shown = detect_language(text, _code(language) if named and not named.telltales else None)
    found = phrasebook_for(shown) if shown else None
    return found if found and (found.fits(text) or not found.telltales) else None


def _code(language: str) -> str:
    return language.strip().lower().replace("_", "-").partition("-")[0]


@cache
def _phrasebooks() -> dict[str, Phrasebook]:
    sources = (files(__package__) / "phrasebooks").iterdir()
    return {source.name.removesuffix(".toml"): _parse(source.read_text("utf-8")) for source in sources}


def _parse(source: str) -> Phrasebook:
    entries = tomllib.loads(source)
    synonyms = "|".join(f"({pattern})" for pattern, _ in entries["synonyms"])
    caseless = entries.get("caseless", False)
    return Phrasebook(
        caseless=caseless,
        telltales=frozenset(entries.get("telltales", "").split()),
        requests=frozenset(entries.get("requests", "").split()),
        frames=entries["frames"],
        about_wording=re.compile(entries["about_wording"], re.VERBOSE),
        synonyms=re.compile(synonyms if caseless else rf"(?:{synonyms})(?![\w'’/-])", re.IGNORECASE),
        replacements=[replacement for _, replacement in entries["synonyms"]],
        word_orders=[(re.compile(pattern), order) for pattern, order in entries.get("word_orders", ())],
        instruction=re.compile(entries.get("instruction", "(?!)"), re.VERBOSE),
        typos=entries.get("typos", {}),
    )
