"""The options of a choice, shown to the model where the question does not name them itself."""

import re
from string import ascii_uppercase

from windvane_api.questions import Question


def with_options(wording: str, question: Question) -> str:
    """The wording, then a lettered list for each part whose options it leaves out."""
    lines = [wording]
    for position, part in enumerate(question.parts):
        if not all(_names(wording, option) for option in part.options):
            if len(question.parts) > 1:
                lines.append(f"({question.labels[position]})")
            lines += map("{}. {}".format, ascii_uppercase, part.options)
    return "\n".join(lines)


def _names(wording: str, option: str) -> bool:
    option = option.strip()
    return option in wording and re.search(rf"(?<!\w){re.escape(option)}(?!\w)", wording) is not None
