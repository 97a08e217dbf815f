"""A reply cut into claims: its sentences, list items, table rows and part answers that assert something."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from windvane.language.analyzer import CONTENT, Analyzer
from windvane.language.citations import CITATION, source_lists
from windvane.language.declines import declines, read_decline
from windvane.language.reasoning import answer_start
from windvane.language.sentences import LONGEST_SENTENCE, sentence_spans
from windvane.language.table_rows import read_table_rows
from windvane.language.yes_no import affirmed_by_yes, split_yes_or_no
from windvane.scoring.faithfulness.parsed_sentence import without_references

_LABEL = r"(?:(?i:part|teil)[ ])?(?:\((?:[a-zA-Z]|[ivx]{2,4})\)|[a-zA-Z]\))"
_PART = re.compile(r"(?<![^\s*#])\(?([a-zA-Z])\)")
_UNSPACED_END = r"(?<=[a-z]{2}[.!?])(?=[A-Z][a-z]* )|(?<=[.!?]\[\d\]) |(?<=[.!?]\[\d\]\[\d\]) "
_PART_BREAK = re.compile(rf'(?<![^\s*;,]){_LABEL}(?=[\s:*])|(?<=,)\s?(?="[^"\n]{{1,40}}":)|{_UNSPACED_END}')
_IN_EVERY_BREAK = re.compile(r'[)"\].!?](?:(?<![.!?])|[A-Z])')  # Far quicker to look for.
_LEAD = re.compile(
    rf"""(?>(?:[\s#>*_•●▪`{{|]+ | [-–+](?=\s) | {_LABEL}:?
         | (?:\(?\d{{1,2}}\)|\d{{1,2}}\.(?=\s+\S)|[a-zA-Z][.:])(?=[\s*])
         | (?i:part|teil)[ ]\w[.:] | "\w": | (?i:answer|antwort)\**:)*)""",
    re.VERBOSE,
)
_TRAIL = "*_`|,;} \t\n"
_ITEM_NUMBER = re.compile(r"[*#\s]*(\d{1,2})\.\**")
_HEADING = re.compile(r"^(?:#{1,6} .*|```\w*|\*\*[^\d*().\n]{1,60}\*\*(?= {0,4}\n\s{0,8}\S))", re.MULTILINE)
_OPTION_LETTER = re.compile(r"\W*(?:[\w ]{0,30}[ (])?[A-Z]\W*")
_BUT = r"(?:\b(?i:but|however|although|though|and|aber|jedoch|mais|pero)\b)?"
_CLAUSE = re.compile(rf"[\s,;]*{_BUT}[\s,]*(.*?){_BUT}\s*", re.DOTALL)


class Claim(NamedTuple):
    span: tuple[int, int]
    text: str
    statement: str  # What is checked: the text without its markup, or a row or a yes spelt out.
    question: str  # The part of the question that it answers.
    denied: bool | None = None  # For a bare yes or no: whether it says that the statement is false.


def split_claims(reply: str, analyzer: Analyzer, question: str = "") -> list[Claim]:
    """Reasoning, questions, titles, pleasantries, asides, refusals and lists of sources are no claims."""
    claims = []
    asked = question_for_part(question, None)
    for start, end, row in _segments(reply, analyzer):
        lead = _LEAD.match(reply, start, end)
        if lead and (label := _PART.search(lead[0])):
            asked = question_for_part(question, label[1].lower())
        start = lead.end() if lead else start
        text = reply[start:end].rstrip(_TRAIL)
        claim = as_claim(text, asked, start)
        if row or claim.denied is not None or _asserts(claim.statement, analyzer):
            claims.append(claim._replace(statement=row or claim.statement))
    return claims


def as_claim(text: str, question: str, start: int = 0) -> Claim:
    span = start, start + len(text)
    plain = CITATION.sub("", f" {text}" if start else text)  # At a reply's start, `[3]` is the answer.
    says_yes, rest = split_yes_or_no(plain.replace("**", "").strip())
    if says_yes is not None and not rest and (statement := affirmed_by_yes(question)):
        return Claim(span, text, statement, question, denied=not says_yes)
    return Claim(span, text, rest, question)


def question_for_part(question: str, part: str | None) -> str:
    """The question's lead and that one part, if it has it. A long question asks at its end."""
    lead, *pieces = _PART.split(question)
    parts = dict(zip(map(str.lower, pieces[::2]), pieces[1::2], strict=True))
    return (lead + parts[part] if part in parts else question)[-LONGEST_SENTENCE:]


def _segments(reply: str, analyzer: Analyzer) -> Iterator[tuple[int, int, str]]:
    """Each with its sentence, if it is a table's row."""
    titles = (each for each in _HEADING.finditer(reply) if not _is_assertion(each[0], analyzer))
    apart = read_table_rows(reply) | dict.fromkeys([*source_lists(reply), *(t.span() for t in titles)], "")
    done = answer_start(reply)
    for (start, end), row in [*sorted(apart.items()), ((len(reply), len(reply)), "")]:
        for left, right in sentence_spans(reply[done:start]):
            yield from ((*span, "") for span in _asserted_spans(reply, done + left, done + right))
        if row and start >= done:
            yield start, end, row
        done = max(done, end)


def _is_assertion(heading: str, analyzer: Analyzer) -> bool:
    words = re.sub(r"^[#* ]+(?:(?:\w+ )?\d+[.):] )?", "", heading)
    return bool(analyzer.usage.assertion.search(words) or re.search(r"(?<![\w.])\d", words))


def _asserted_spans(reply: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence, cut at the labels of parts, and without the clauses that decline to answer."""
    if (item := _ITEM_NUMBER.fullmatch(reply, start, end)) and reply[end : end + 1] == " ":
        follows_item = f"{int(item[1]) - 1}. " in reply[max(0, start - LONGEST_SENTENCE) : start]
        if follows_item or reply[start - 1 : start] in ("", "\n"):
            return
    may_break = _IN_EVERY_BREAK.search(reply, start, end)
    cuts = [found.start() for found in _PART_BREAK.finditer(reply, start + 1, end)] if may_break else []
    for left, right in pairwise([start, *cuts, end]):
        declining, is_all = read_decline(reply[left:right])
        if not declining:
            yield left, right
        elif not is_all:
            edges = [left, *(left + edge for span in declining for edge in span), right]
            for first, last in zip(edges[::2], edges[1::2], strict=True):
                clause = _CLAUSE.fullmatch(reply, first, last)
                # An apology or an offer is one that still declines with a refusal beside it.
                if clause and clause[1] and not declines(f"{clause[1]}. I don't know."):
                    yield clause.span(1)


@lru_cache(maxsize=2_000)  # Replies repeat each other, and a model that is stuck repeats itself.
def _asserts(text: str, analyzer: Analyzer) -> bool:
    if text.endswith(("?", "？")):
        return False
    usage = analyzer.usage
    tokens = [token for token in analyzer.tokens(without_references(text)) if token.kind in CONTENT]
    has_number = any(token.text[0].isdigit() for token in tokens)
    if not has_number and (text.endswith(":") or usage.aside.search(text)):
        return False
    words = [
        each.text for each in tokens if each.term not in usage.framing and each.term not in usage.pleasantries
    ]
    return bool(words) and not (len("".join(words)) == 1 and _OPTION_LETTER.fullmatch(text))
