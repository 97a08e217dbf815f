"""Masks the spans of a question that no variant may touch, and splits it into its parts."""

import re
from collections.abc import Iterable
from itertools import pairwise
from string import ascii_lowercase

_MASK = "\0"

# An opening mark that is never closed masks the rest of the text, which is the safe reading.
LITERAL = re.compile(
    r"""```.*?(?:```|\Z) | `[^`]*`?
      | "[^"]*"? | “[^”]*”? | „[^“”]*[“”]? | «[^»]*»? | »[^«]*«? | 「[^」]*」?
      | (?<!\w)['‘‚](?:[^'’‘]|['’](?=\w))*['’‘]?
      | \$\$.*?(?:\$\$|\Z) | \$(?!\d)[^$]*\$? | \\[(\[].*?(?:\\[)\]]|\Z)
      | \bhttps?://\S*[^\s.,?!)]""",
    re.VERBOSE | re.DOTALL,
)
_FORMATTED = re.compile(
    r"""\*{1,2}\w[^*\n]{0,200}\*{1,2} | (?<!\w)_\w[^_\n]{0,200}_  # In italics or bold, as titles are.
      | (?<!\S)\(?A[).:]\s.*                                      # The options of a choice, to the end.
      | (?<=\n)(?:\ {2}|\t)[^\n]*                                 # Indented, as code is.""",
    re.VERBOSE | re.DOTALL,
)
_SIGN_OF_CODE = re.compile(r"[={}<>|\\]|\w\(|::|\b(?:SELECT|select)\b")
_LABEL = re.compile(r"(?<!\S)\(?([a-z]|\d{1,2})\)(?=\s)")
_SHORTEST_PART = len("(a) and ") + 1


def mask_literals(text: str, options: Iterable[str]) -> str:
    """The text at its own length, with quotations, code, formulas and options masked."""
    masked = _FORMATTED.sub(_mask, LITERAL.sub(_mask, text))
    for option in options:
        if len(option) > 2:
            masked = masked.replace(option, _MASK * len(option))
    return masked


def holds_code(masked: str) -> bool:
    """Whether code or a formula may stand in the text with nothing to mark where it ends."""
    return _SIGN_OF_CODE.search(masked) is not None


def split_parts(text: str, masked: str) -> list[str]:
    """What leads in, then each part from its label on. Empty unless the labels simply count up."""
    labels = list(_LABEL.finditer(masked))
    names = [label[1] for label in labels]
    counting = [str(number + 1) for number in range(len(names))]
    if len(names) < 2 or names not in (list(ascii_lowercase[: len(names)]), counting):
        return []
    bounds = [0, *(label.start() for label in labels), len(text)]
    lead, *parts = (text[start:end] for start, end in pairwise(bounds))
    if min(map(len, parts)) < _SHORTEST_PART:
        return []
    return [piece.strip() for piece in (lead, *parts)]


def _mask(found: re.Match[str]) -> str:
    return _MASK * len(found[0])
