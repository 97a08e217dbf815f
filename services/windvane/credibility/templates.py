"""Sentences with `{placeholders}`. They are filled as plain text, so a template can run no code."""

import re
from typing import NamedTuple

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Placeholder(NamedTuple):
    """A placeholder, with the fixed text that leads up to it."""

    lead: str
    name: str


def fill(template: str, **values: object) -> str:
    """Replace the placeholders named, and leave the others for later."""
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), template)


def placeholders(template: str) -> list[Placeholder]:
    pieces = _PLACEHOLDER.split(template)
    return [Placeholder(lead, name) for lead, name in zip(pieces[:-1:2], pieces[1::2], strict=True)]


def text_before(template: str, name: str) -> str:
    """The text before a placeholder, without the space that separates them."""
    return template.partition(f"{{{name}}}")[0].rstrip()
