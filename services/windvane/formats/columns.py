"""The columns that a kind of table has, and which of a file's headings stands for each."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, Self

from rapidfuzz.distance import OSA

from windvane.chassis.validation import suggestion
from windvane.formats.names import as_name
from windvane_api.problems import Place, ProblemError, invalid

_HEADINGS = tomllib.loads(Path(__file__).with_name("headings.toml").read_text(encoding="utf-8"))
_WORDS_THAT_ARE_NO_TYPO = {"content", "mode"}
_ASSERTION = re.compile(r"_expected\d*")  # promptfoo's `__expected`, `__expected1` and so on.
_HOW_TO_NAME = "with `--column`, `design.columns`, `?column=` or on the form"


class Header(NamedTuple):
    positions: Mapping[str, int]
    taken: Mapping[str, str]  # For each column that stands under another name than ours, that name.
    unread: tuple[str, ...]  # The other headings, as a message names them.


@dataclass(frozen=True, eq=False)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...]
    synonyms: Mapping[str, str] = field(default_factory=dict)
    kind: Literal["questions", "answers"] | None = None  # Which of the usual headings it knows.
    chosen: Mapping[str, str] = field(default_factory=dict)  # The heading that the user names for a column.

    @property
    def names(self) -> tuple[str, ...]:
        return *self.required, *self.optional

    def choosing(self, chosen: Mapping[str, str] | None) -> Self:
        for name in chosen or ():
            if name not in self.names:
                raise invalid(f"There is no column `{name[:40]}` to name.", suggestion(name[:40], self.names))
        return replace(self, chosen=chosen) if chosen else self

    def name_of(self, heading: str) -> str | None:
        """The column that a heading may stand for, in any case, singular or plural."""
        return _name_of(self, heading)

    def name_or_typo_of(self, heading: str) -> str | None:
        """The same, or else the column that it is a typo of."""
        return self.name_of(heading) or _mistyped(self, heading)

    def locate(self, headings: Sequence[str], place: Callable[[], Place]) -> Header:
        """Where each known column is. Other columns are left alone, unless they look like a typo."""
        try:
            return _locate(self, tuple(headings))
        except ProblemError as error:
            raise error.at(**place()) from None

    def require_chosen(self, headings: Sequence[str], place: Callable[[], Place]) -> None:
        for name, heading in self.chosen.items():
            if _plain(heading) not in map(_plain, headings):
                cause = f"there is no column `{heading[:80]}` to take for `{name}`."
                raise invalid(cause, f"Name one of {_shown(headings)}.", code="missing_column", **place())

    def require(self, headings: Sequence[str], place: Callable[[], Place]) -> None:
        found, shown = set(map(self.name_of, headings)), _shown(headings)
        for name in self.required:
            if name not in found:
                others = [heading for heading in shown if not self.name_of(heading)]
                nearest = get_close_matches(name, others, n=1)
                raise invalid(
                    f"there is no `{name}` column among {shown}.",
                    f"Rename {f'`{nearest[0]}`' if nearest else 'one'} to `{name}`, or add it, or name it "
                    f"as {name}=HEADING {_HOW_TO_NAME}. "
                    f"The table needs the columns {', '.join(self.required)}.",
                    code="missing_column",
                    **place(),
                )


def read_choices(choices: Iterable[str] | None) -> dict[str, str]:
    """Each as COLUMN=HEADING."""
    chosen = {}
    for choice in choices or ():
        name, _, heading = map(str.strip, choice.partition("="))
        if not (name and heading):
            cause = f"{choice[:80]!r} lacks a column or a heading."
            raise invalid(cause, "Write COLUMN=HEADING, such as expected=gold.", path=("column",))
        chosen[name] = heading
    return chosen


def is_assertion(heading: str) -> bool:
    return _ASSERTION.fullmatch(_plain(heading)) is not None


@lru_cache(maxsize=256)
def _locate(columns: Columns, headings: tuple[str, ...]) -> Header:
    candidates = _candidates(columns, headings)
    for name, found in candidates.items():
        if len(found) > 1 and _own_name(columns, headings[found[0]]):
            raise invalid(f"there are two `{name}` columns.", "Remove or rename one of them.")
        if len(found) > 1:
            raise _ambiguous(name, [headings[at] for at in found])
    positions = {name: found[0] for name, found in candidates.items()}
    others = [each for at, each in enumerate(headings) if at not in positions.values() and each.strip()]
    for heading in others:
        if (typo_of := _mistyped(columns, heading)) and typo_of not in positions:
            remedy = f"Did you mean `{typo_of}`? If not, give it a name less like that one."
            raise invalid(f"unknown column `{heading.strip()}`.", remedy)
        # Data sets keep the key under `answer`, so beside `response` it may not be the reply at all.
        if columns.name_of(heading) == "answer" and not ("expected" in positions or columns.chosen):
            raise _ambiguous("answer", [headings[positions["answer"]], heading])
    taken = {name: headings[at] for name, at in positions.items() if _own_name(columns, headings[at]) != name}
    return Header(positions, taken, tuple(f"`{as_name(each, 60)}`" for each in others))


def _candidates(columns: Columns, headings: Sequence[str]) -> dict[str, list[int]]:
    """For each column: the heading that the user names, or else its tool's, our own, or the usual ones."""
    words = [_plain(heading) for heading in headings]
    named = {name: _plain(heading) for name, heading in columns.chosen.items()}
    own = {_own_name(columns, heading) for heading in headings}
    for tool in _HEADINGS["tools"]:
        if set(tool["has"]) <= set(words) and "expected" not in own and "expected" not in named:
            named = {
                k: word for k, word in tool.get(columns.kind, {}).items() if word not in named.values()
            } | named
    found = {name: [words.index(word)] for name, word in named.items() if word in words}
    for match in (_own_name, _name_of):
        more = defaultdict(list)
        for at, heading in enumerate(headings):
            if words[at] not in named.values() and (name := match(columns, heading)) and name not in found:
                more[name].append(at)
        found |= more
    if all(is_assertion(headings[at]) for at in found.get("expected", ())):
        for number, at in enumerate(found.pop("expected", ())):  # All assertions of a test must hold.
            found[f"expected {number + 1}" if number else "expected"] = [at]
    return found


def _shown(headings: Sequence[str]) -> list[str]:
    return [heading.strip()[:40] for heading in headings[:20] if heading.strip()]


def _ambiguous(name: str, headings: Sequence[str]) -> ProblemError:
    shown = [as_name(heading, 60) for heading in headings[:5]]
    return invalid(
        f"{' and '.join(f'`{each}`' for each in shown)} could each be the `{name}` column.",
        f"Say which, as {name}={shown[-1]}, {_HOW_TO_NAME}.",
        code="ambiguous_column",
    )


@lru_cache(maxsize=1024)
def _own_name(columns: Columns, heading: str) -> str | None:
    word = _plain(heading)
    for name in columns.names:
        if word.removesuffix("s") == name.removesuffix("s"):
            return name
    return columns.synonyms.get(word)


@lru_cache(maxsize=1024)
def _name_of(columns: Columns, heading: str) -> str | None:
    word = _plain(heading)
    chosen = (name for name, named in columns.chosen.items() if _plain(named) == word)
    usual = (name for name, words in _HEADINGS["usual"].get(columns.kind, {}).items() if word in words)
    of_promptfoo = "expected" if columns.kind == "questions" and is_assertion(heading) else None
    return next(chosen, None) or _own_name(columns, heading) or next(usual, of_promptfoo)


@lru_cache(maxsize=1024)
def _mistyped(columns: Columns, heading: str) -> str | None:
    """The column that a heading misses by a letter, or by two for a long name."""
    word = _plain(heading)
    if columns.name_of(heading) or word in _WORDS_THAT_ARE_NO_TYPO:
        return None
    for name in columns.names:
        allowed = 2 if len(name) >= 9 else 1 if len(name) >= 5 else 0
        if OSA.distance(word, name, score_cutoff=allowed) <= allowed or sorted(word) == sorted(name):
            return name
    return None


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading[:80].casefold().strip().rstrip(":*").strip())
