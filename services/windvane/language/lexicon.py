"""What Windvane knows of each language. To add one, put a file like `en.toml` into `lexicons/`."""

import tomllib
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

Words = frozenset[str]
DEFAULT_LANGUAGE = "en"


class Lexicon(Struct, frozen=True, eq=False, kw_only=True, forbid_unknown_fields=True):
    """Words and phrases in lower case. `lexicons/en.toml` says what each list is for."""

    codes: tuple[str, ...]
    locales: tuple[str, ...] = ()  # From which Babel gives the next three and the months.
    decimal_mark: str | None = None
    group_mark: str | None = None
    day_first: bool | None = None
    word_pattern: str = ""
    unspaced: bool = False
    names: Words = frozenset()  # Of countries, each one word where no space parts words.
    date_marks: tuple[str, ...] = ()  # After the year, the month and the day.

    stop_words: Words
    articles: Words
    negations: Words
    yes: Words
    no: Words
    suffixes: Words
    irregular: dict[str, Words] = {}
    spellings: dict[str, str] = {}

    number_words: Words
    numerals: dict[str, int] = {}  # In their place, where text2num lacks the language.
    counting_words: dict[str, float]
    fraction_words: dict[str, int] = {}
    ordinals: dict[str, int] = {}
    magnitudes: dict[str, float]
    months: dict[str, int]
    units: dict[str, dict[str, Words]]

    phrases: dict[str, Words]
    synonyms: tuple[tuple[str, ...], ...]
    contrasts: tuple[tuple[str, ...], ...] = ()


def known_languages() -> tuple[str, ...]:
    return languages_in("lexicons")


@cache
def languages_in(folder: str) -> tuple[str, ...]:
    names = (file.name.removesuffix(".toml") for file in (files(__package__) / folder).iterdir())
    return tuple(sorted(name for name in names if name != "symbols"))


@lru_cache(maxsize=64)
def lexicon_for(language: str | None) -> Lexicon | None:
    """The lexicon for a code such as `de` or `es-MX`: English by default, None for an unknown language."""
    tag = (language or DEFAULT_LANGUAGE).strip().lower().replace("_", "-")
    code = tag.partition("-")[0]
    if code not in known_languages():
        return None
    lexicon = _load(code)
    if lexicon.locales and tag != code:
        from babel import Locale, UnknownLocaleError

        with suppress(ValueError, UnknownLocaleError):
            return with_formats(lexicon, **_formats(Locale.parse(tag, sep="-")))
    return lexicon


@cache
def with_formats(lexicon: Lexicon, **formats: Any) -> Lexicon:
    is_same = all(getattr(lexicon, name) == value for name, value in formats.items())
    return lexicon if is_same else replace(lexicon, **formats)


def all_languages() -> Lexicon:
    """What a language without a lexicon borrows: English and German words, with no number or date format."""
    return _load("de", "en")


def read_word_lists(folder: str, code: str) -> dict[str, Any]:
    """The entries of a language's file in a folder such as `lexicons/`. Empty if there is no file."""
    source = files(__package__) / folder / f"{code}.toml"
    return tomllib.loads(source.read_text("utf-8")) if source.is_file() else {}


@cache
def _load(*codes: str) -> Lexicon:
    merged: dict[str, Any] = {"codes": codes}
    for name in ("symbols", *codes):
        merged = _merge(merged, read_word_lists("lexicons", name))
    if "locales" in merged:
        from babel import Locale  # Only here, so that English starts as fast without it.

        locales = list(map(Locale.parse, merged["locales"]))
        names = (each.months["format"][width] for each in locales for width in ("wide", "abbreviated"))
        months = {name.rstrip("."): month for each in names for month, name in each.items()}
        merged |= _formats(locales[0]) | {"months": {} if "date_marks" in merged else months}
        merged["names"] = list(locales[0].territories.values()) if "unspaced" in merged else []
    return convert(merged, Lexicon)


def _formats(locale: Any) -> dict[str, Any]:
    symbols, date = locale.number_symbols["latn"], locale.date_formats["short"].pattern
    day_first = date.index("d") < date.index("M")
    return {"decimal_mark": symbols["decimal"], "group_mark": symbols["group"], "day_first": day_first}


def _merge(left: Any, right: Any) -> Any:
    """Tables and lists are joined. A setting on which two languages differ is left open."""
    if isinstance(left, dict):
        return left | {
            key: _merge(left[key], value) if key in left else value for key, value in right.items()
        }
    if isinstance(left, list):
        return left + right
    return left if left == right else None
