"""A version or another dotted name: `3.10` is not `3.1`, and `2.4.1` is no date."""

import re
from bisect import bisect_right

from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.final_answer import Mention, grade_mentions
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import ParsedReply

_DOTTED = re.compile(r"(?<![\d.])\d++(?:\.\d++)+")
_KEY = re.compile(rf"(?:([A-Za-z]+) ?)?({_DOTTED.pattern})")
_DATE_OR_NUMBER = re.compile(r"\d\d?\.\d\d?\.(?:\d\d){1,2}|\d{4}(?:\.\d\d?){2}|\d+(?:\.\d{3})+|\d+\.\d+")


def parse_version_key(text: str, question: ParsedQuestion) -> str | None:
    key = _KEY.fullmatch(text.strip())
    if not key:
        return None
    is_named = key[1] == "v" or (key[1] or "").lower() in question.words  # `Python 3.10`, to `Which Python?`
    is_dotted = not key[1] and not _DATE_OR_NUMBER.fullmatch(key[2])
    return _short(key[2]) if is_named or is_dotted or question.asks("version") else None


class VersionKey:
    def __init__(self, accepted: list[str]) -> None:
        self._accepted = accepted

    def grade(self, reply: ParsedReply) -> RuleGrade:
        ends = [reply.char_span(at, at + 1)[1] - reply.offset for at in range(reply.size)]
        mentions = []
        for found in re.finditer(rf"{_DOTTED.pattern}|(?<![\w.])\d+", reply.text):
            start, end = bisect_right(ends, found.start()), bisect_right(ends, found.end() - 1) + 1
            weight = -3 * (found[0] in reply.question.text) - 1.5 * found[0].isdecimal()
            mentions.append(Mention(start, end, found[0], _short(found[0]) in self._accepted, True, weight))
        return grade_mentions(mentions, reply)


def _short(version: str) -> str:
    return re.sub(r"(?:\.0)+$", "", version)
