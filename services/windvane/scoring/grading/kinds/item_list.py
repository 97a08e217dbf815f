"""A list: every item must be there, in any order."""

from windvane.language.tokenized_text import WordSpan
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.final_answer import corrections
from windvane.scoring.grading.kinds.text import wrong_answer
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import (
    BRACKETED,
    DENIED,
    HEDGED,
    NEGATED,
    NOT_ASSERTED,
    ParsedReply,
)
from windvane.scoring.grading.text_match.aliases import match_alias
from windvane.scoring.grading.text_match.exact import KeyPhrase, key_phrases
from windvane.scoring.grading.text_match.partial import partial_matches

_LONGEST_ITEM = 3  # In words.


class ListKey:
    def __init__(self, items: list[str], question: ParsedQuestion) -> None:
        # The longest first, so that Guinea-Bissau does not also count as Guinea.
        ordered = sorted(dict.fromkeys(items), key=len, reverse=True)
        self._items = [key_phrases(item, question, is_item=True) for item in ordered]

    def grade(self, reply: ParsedReply) -> RuleGrade:
        taken = _line_numbers(reply)
        spans: list[WordSpan] = []
        unnamed = []
        for phrases in self._items:
            named = sorted(
                span for phrase in phrases for span in phrase.find_in(reply) if span[0] not in taken
            )
            spans += _still_asserted(named, reply)[:1]
            taken.update(at for span in named for at in range(*span))
            unnamed += [] if named else [phrases]
        resembled = [span for phrases in unnamed if (span := _resembled(phrases, reply, taken))]
        spans += resembled
        is_plain = not resembled and not corrections(reply)
        if len(spans) < len(self._items):
            # Any other word might be a missing item under another name.
            says_more = any(_is_offered(at, reply) for at in range(reply.size) if at not in taken)
            return wrong_answer(reply)._replace(sure=is_plain and not (unnamed and says_more))
        span = reply.char_span(min(spans)[0], max(spans)[1])
        extras = 0 if reply.multi_part else _count_extras(reply, spans, taken)
        if extras >= max(len(spans), 2):  # Enough guesses will always hold the right ones.
            return RuleGrade(False, False, span, wrong_answer(reply).value)
        is_firm = not any(reply.stance[start] & (HEDGED | NEGATED) for start, _ in spans)
        is_firm = is_firm and not reply.has("or", range(min(spans)[1], max(spans)[0]))
        return RuleGrade(True, is_plain and is_firm and not extras, span)


def _line_numbers(reply: ParsedReply) -> set[int]:
    numbers = (at for at in range(reply.size - 1) if reply.words[at].isdecimal() and reply.starts_line(at))
    return {at for at in numbers if reply.gaps[at + 1][:2] in (". ", ") ")}


def _still_asserted(spans: list[WordSpan], reply: ParsedReply) -> list[WordSpan]:
    """None of them, if the last word on the item is a denial."""
    if spans and reply.stance[spans[-1][0]] & DENIED and corrections(reply):
        return []
    return [span for span in spans if not reply.stance[span[0]] & NOT_ASSERTED]


def _resembled(phrases: list[KeyPhrase], reply: ParsedReply, taken: set[int]) -> WordSpan | None:
    alike = [each.span for each in partial_matches(phrases, reply) if each.is_enough]
    for span in (*alike, match_alias(phrases, reply, is_item=True)):
        if span and span[0] not in taken:
            taken.update(range(*span))
            return span
    return None


def _is_offered(at: int, reply: ParsedReply) -> bool:
    return reply.is_novel_word(at) and not reply.stance[at] & (NOT_ASSERTED | BRACKETED)


def _count_extras(reply: ParsedReply, spans: list[WordSpan], taken: set[int]) -> int:
    """How many other short items stand in the same row as the right ones."""
    first, last = reply.sentence[min(spans)[0]], reply.sentence[max(spans)[0]]
    extras = 0
    for item in reply.items():
        start, end = item.start, item.stop
        is_in_row = first <= reply.sentence[start] <= last or (first < last and reply.starts_line(start))
        is_gloss = ":" in reply.gaps[end] or (
            reply.punctuation(start)[-1:] in (":", "-", "—") and start > spans[0][0]
        )
        if is_in_row and len(item) <= _LONGEST_ITEM and taken.isdisjoint(item):
            extras += (reply.starts_line(start) or not is_gloss) and any(
                _is_offered(at, reply) for at in item
            )
    return extras
