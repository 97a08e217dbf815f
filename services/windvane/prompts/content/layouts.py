"""Other layouts of a question. They change no word, so they suit every language."""

from collections.abc import Iterator
from itertools import count
from random import Random

from windvane.prompts.content.wording import split_parts

_RULES = "-=_*─·"


def layouts(text: str, shown: str, random: Random) -> Iterator[str]:
    """Parts as a list, then Markdown, then rules of every width: they never run out."""
    if parts := split_parts(text, shown):
        yield "\n• ".join(parts).lstrip()
    yield from random.sample(marked := _marked_up(text), len(marked))
    for width in count(3, 5):
        for mark in random.sample(_RULES, len(_RULES)):
            rule = mark * width
            yield f"{rule}\n{text}\n\n{rule}"
            yield f"{rule}\n\n{text}"


def _marked_up(text: str) -> list[str]:
    # Before a number or a formula, a mark could pass for a sign.
    if not text.lstrip("¿¡")[:2].isalpha():
        return []
    marked = [f"• {text}"]
    if "\n" not in text:
        marked += [f"### {text}", f"> {text}"]
        if "*" not in text:
            marked.append(f"**{text}**")
    return marked
