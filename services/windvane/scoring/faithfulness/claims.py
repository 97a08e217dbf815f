"""A reply cut into claims: its sentences, list items, table rows and part answers that assert something."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from windvane.language.analyzer import CONTENT, Analyzer, analyzer_for
from windvane.language.reasoning import answer_start
from windvane.language.sentences import LONGEST_SENTENCE, sentence_spans
from windvane.scoring.faithfulness.parsed_sentence import without_references

_LABEL = r"(?:(?i:part|teil)[ ])?(?:\((?:[a-zA-Z]|[ivx]{2,4})\)|[a-zA-Z]\))"
_PART = re.compile(r"(?<![^\s*#])\(?([a-zA-Z])\)")
_PART_BREAK = re.compile(rf"(?<![^\s*;,]){_LABEL}(?=[\s:*])|(?<=,)\s?(?=\"[^\"\n]{{1,40}}\":)")
_LEAD = re.compile(
    rf"""(?:[\s#>*_•●▪`{{|]+ | [-–+](?=\s) | {_LABEL}:?
         | (?:\(?\d{{1,2}}\)|\d{{1,2}}\.(?=\s+\S)|[a-zA-Z][.:])(?=[\s*])
         | (?i:part|teil)[ ]\w[.:] | "\w": | (?i:answer|antwort)\**:)*+""",
    re.VERBOSE,
)
_TRAIL = "*_`|,;} \t\n"
_ITEM_NUMBER = re.compile(r"[*#\s]*\d{1,2}\.\**")
_HEADING = re.compile(r"#{1,6} \D*|```\w*")
_BOLD_LINE = re.compile(r"\*\*[^\d*().]{1,60}\*\*")
_MORE_BELOW = re.compile(r" {0,4}\n\s{0,8}\S")
_TABLE_RULE = re.compile(r"\|?\s*\n\s*\|? ?:?-{3}")
_OPTION_LETTER = re.compile(r"\W*(?:[\w ]{0,30}[ (])?[A-Z]\W*")
_BUT = re.compile(r"[,;] (?:but|however|although|aber|jedoch)\b,? ")


class Claim(NamedTuple):
    span: tuple[int, int]
    text: str
    part: str | None  # The label that it stands under, such as "a".


def split_claims(reply: str, analyzer: Analyzer) -> list[Claim]:
    """Reasoning, questions, headings, pleasantries, asides, refusals and a bare yes or no are no claims."""
    claims = []
    part = None
    for start, end in _segments(reply, analyzer):
        if _is_layout(reply, start, end):
            continue
        lead = _LEAD.match(reply, start, end)
        if lead and (label := _PART.search(lead[0])):
            part = label[1].lower()
        start = lead.end() if lead else start
        text = reply[start:end].rstrip(_TRAIL)
        if _asserts(text, analyzer):
            claims.append(Claim((start, start + len(text)), text, part))
    return claims


def question_for_part(question: str, part: str | None) -> str:
    """The question's lead and that one part, if it has it. A long question asks at its end."""
    lead, *pieces = _PART.split(question)
    parts = dict(zip(map(str.lower, pieces[::2]), pieces[1::2], strict=True))
    return (lead + parts[part] if part in parts else question)[-LONGEST_SENTENCE:]


def _segments(reply: str, analyzer: Analyzer) -> Iterator[tuple[int, int]]:
    for start, end in sentence_spans(reply, answer_start(reply)):
        cuts = [found.start() for found in _PART_BREAK.finditer(reply, start + 1, end)]
        for left, right in pairwise([start, *cuts, end]):
            # What follows "The text does not say, but" is a claim all the same.
            but = _BUT.search(reply, left, right)
            yield but.end() if but and _abstains(reply[left : but.start()], analyzer) else left, right


def _is_layout(reply: str, start: int, end: int) -> bool:
    """A heading, the head of a table, or the number of an item whose text follows on its line."""
    if _ITEM_NUMBER.fullmatch(reply, start, end):
        return reply[start - 1 : start] in ("", "\n") and reply[end : end + 1] == " "
    if _BOLD_LINE.fullmatch(reply, start, end) and _MORE_BELOW.match(reply, end):
        return True
    return bool(_HEADING.fullmatch(reply, start, end) or _TABLE_RULE.match(reply, end, end + 20))


@lru_cache(maxsize=2_000)  # Replies repeat each other, and a model that is stuck repeats itself.
def _asserts(text: str, analyzer: Analyzer) -> bool:
    if text.endswith(("?", "？")) or _abstains(text, analyzer):
        return False
    usage = analyzer.usage
    tokens = [token for token in analyzer.tokens(without_references(text)) if token.kind in CONTENT]
    has_number = any(token.text[0].isdigit() for token in tokens)
    if not has_number and (text.endswith(":") or usage.aside.search(text)):
        return False
    content = [
        token for token in tokens if token.term not in usage.framing and token.term not in usage.pleasantries
    ]
    if len(content) == 1 and len(content[0].text) == 1 and _OPTION_LETTER.fullmatch(text):
        return False
    return bool(content)


def _abstains(text: str, analyzer: Analyzer) -> bool:
    """Models often decline in English, whatever the document's language."""
    return any(each.usage.abstention.search(text) for each in {analyzer, analyzer_for("en")})
