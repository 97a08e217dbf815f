"""Reasoning that a model wrote into its reply, ahead of the answer."""

import re

_TAG = "(?:think|thinking|thought|reasoning)"
_OPENING = re.compile(rf"<{_TAG}>|\[THINK\]", re.IGNORECASE)
_CLOSING = re.compile(rf"</{_TAG}>|\[/THINK\]", re.IGNORECASE)
_QUOTES = frozenset("`\"'")


def split_reasoning(text: str) -> tuple[str | None, str]:
    """The reasoning, if there is any, and the answer. Reasoning that was cut off leaves no answer."""
    start, end, answer = _bounds(text)
    return text[start:end].strip() or None, text[answer:]


def answer_start(text: str) -> int:
    """Where the answer begins, in code points: 0 without reasoning, the text's end if it was cut off."""
    return _bounds(text)[2]


def _bounds(text: str) -> tuple[int, int, int]:
    """The start and end of the reasoning, and the start of the answer."""
    if "<" not in text and "[" not in text:
        return 0, 0, 0
    opening = _OPENING.match(text, _skip_space(text, 0))
    # Reasoning may mention the closing tag, so the last one counts, unless it stands in quotes.
    closings = [tag for tag in _CLOSING.finditer(text) if not _is_quoted(text, tag)]
    if opening and not closings:
        return opening.end(), len(text), len(text)
    if opening:
        return opening.end(), closings[-1].start(), _skip_space(text, closings[-1].end())
    # A chat template may have supplied the opening tag. A pair further on is part of the answer.
    if closings and not _OPENING.search(text, 0, closings[0].start()):
        return 0, closings[-1].start(), _skip_space(text, closings[-1].end())
    return 0, 0, 0


def _is_quoted(text: str, tag: re.Match[str]) -> bool:
    before = text[tag.start() - 1 : tag.start()]
    return before in _QUOTES and text.startswith(before, tag.end())


def _skip_space(text: str, position: int) -> int:
    return len(text) - len(text[position:].lstrip())
