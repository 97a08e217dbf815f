"""What Windvane knows of each language. To add one, put a file like `en.toml` into `lexicons/`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from msgspec import Struct, convert

Words = frozenset[str]
DEFAULT_LANGUAGE = "en"


class Lexicon(Struct, frozen=True, eq=False, kw_only=True, forbid_unknown_fields=True):
    """Words and phrases in lower case. `lexicons/en.toml` says what each list is for."""

    codes: tuple[str, ...]
    decimal_mark: Literal[".", ","] | None = None
    day_first: bool | None = None

    stop_words: Words
    articles: Words
    negations: Words
    yes: Words
    no: Words
    suffixes: Words
    irregular: dict[str, Words]
    spellings: dict[str, str] = {}

    number_words: Words
    counting_words: dict[str, float]
    fraction_words: dict[str, int]
    ordinals: dict[str, int]
    magnitudes: dict[str, float]
    months: dict[str, int]
    units: dict[str, dict[str, Words]]

    phrases: dict[str, Words]
    synonyms: tuple[tuple[str, ...], ...]
    contrasts: tuple[tuple[str, ...], ...]


def known_languages() -> tuple[str, ...]:
    return languages_in("lexicons")


@cache
def languages_in(folder: str) -> tuple[str, ...]:
    names = (file.name.removesuffix(".toml") for file in (files(__package__) / folder).iterdir())
    return tuple(sorted(name for name in names if name != "symbols"))


def lexicon_for(language: str | None) -> Lexicon | None:
    """The lexicon for a code such as `de` or `de-AT`: English by default, None for an unknown language."""
    code = re.split("[-_]", (language or DEFAULT_LANGUAGE).strip().lower())[0]
    return _load(code) if code in known_languages() else None


def all_languages() -> Lexicon:
    """The words of every known language together, with no number or date format."""
    return _load(*known_languages())


def read_word_lists(folder: str, code: str) -> dict[str, Any]:
    """The entries of a language's file in a folder such as `lexicons/`. Empty if there is no file."""
    source = files(__package__) / folder / f"{code}.toml"
    return tomllib.loads(source.read_text("utf-8")) if source.is_file() else {}


@cache
def _load(*codes: str) -> Lexicon:
    merged: dict[str, Any] = {"codes": codes}
    for name in ("symbols", *codes):
        merged = _merge(merged, read_word_lists("lexicons", name))
    return convert(merged, Lexicon)


def _merge(left: Any, right: Any) -> Any:
    """Tables and lists are joined. A setting on which two languages differ is left open."""
    if isinstance(left, dict):
        return left | {
            key: _merge(left[key], value) if key in left else value for key, value in right.items()
        }
    if isinstance(left, list):
        return left + right
    return left if left == right else None
