"""Words and numbers reduced to the form in which two texts are compared."""

import re

_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")


def terms_of(text: str) -> list[str]:
    return [token[:6] for token in _TOKEN.findall(text.casefold())]
