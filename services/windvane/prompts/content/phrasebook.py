"""The rewordings that are safe in each language. `phrasebooks/en.toml` says what each entry is for."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_WORD = re.compile(r"[^\W\d_]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-zÀ-ɏ]")


@dataclass(frozen=True)
class Phrasebook:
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
    return _phrasebooks().get(language.strip().lower().replace("_", "-").partition("-")[0])


@cache
def _phrasebooks() -> dict[str, Phrasebook]:
    sources = (files(__package__) / "phrasebooks").iterdir()
    return {source.name.removesuffix(".toml"): _parse(source.read_text("utf-8")) for source in sources}


def _parse(source: str) -> Phrasebook:
    entries = tomllib.loads(source)
    synonyms = "|".join(f"({pattern})" for pattern, _ in entries["synonyms"])
    return Phrasebook(
        telltales=frozenset(entries["telltales"].split()),
        requests=frozenset(entries["requests"].split()),
        frames=entries["frames"],
        about_wording=re.compile(entries["about_wording"], re.VERBOSE),
        synonyms=re.compile(rf"(?:{synonyms})(?![\w'’/-])", re.IGNORECASE),
        replacements=[replacement for _, replacement in entries["synonyms"]],
        word_orders=[(re.compile(pattern), order) for pattern, order in entries["word_orders"]],
        instruction=re.compile(entries["instruction"], re.VERBOSE),
        typos=entries["typos"],
    )
