"""Retrieved passages as one text, from which they can be told apart again."""

import re
from collections.abc import Iterable

_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+")
_TWO_BLANK_LINES = "\n\n\n"


def join_context(passages: Iterable[str]) -> str:
    """A blank line stands between them. Where one has paragraphs of its own, two follow each."""
    texts = [_BLANK_LINES.sub("\n\n", passage.strip()) for passage in passages if passage.strip()]
    if any("\n\n" in text for text in texts):
        return "".join(text + _TWO_BLANK_LINES for text in texts)
    return "\n\n".join(texts)


def split_context(context: str) -> list[str]:
    passages = context.split(_TWO_BLANK_LINES) if _TWO_BLANK_LINES in context else _BLANK_LINES.split(context)
    return [passage.strip() for passage in passages if passage.strip()]
