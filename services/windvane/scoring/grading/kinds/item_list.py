"""A list: every item must be there, in any order."""

from windvane.language.tokenized_text import WordSpan
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.kinds.text import wrong_answer
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import BRACKETED, DENIED, HEDGED, NEGATED, ParsedReply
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
        # At first, only the items' numbers are taken.
        openers = filter(reply.starts_line, range(reply.size - 1))
        numbers = (at for at in openers if reply.words[at].isdecimal())
        taken = {at for at in numbers if reply.gaps[at + 1][:2] in (". ", ") ")}
        spans: list[WordSpan] = []
        unmatched = []
        for phrases in self._items:
            named = sorted(span for each in phrases for span in each.find_in(reply) if span[0] not in taken)
            is_taken_back = named and reply.stance[named[-1][0]] & DENIED and reply.corrections
            spans += [] if is_taken_back else [span for span in named if reply.is_asserted(span[0])][:1]
            taken.update(at for span in named for at in range(*span))
            unmatched += [] if named else [phrases]
        inexact = [span for phrases in unmatched if (span := _inexact_match(phrases, reply, taken))]
        spans += inexact
        is_plain = not inexact and not reply.corrections
        if len(spans) < len(self._items):
            # Any other word might be a missing item under another name.
            says_more = any(_is_offered(at, reply) for at in range(reply.size) if at not in taken)
            return wrong_answer(reply)._replace(sure=is_plain and not (unmatched and says_more))
        span = reply.char_span(min(spans)[0], max(spans)[1])
        extras = 0 if reply.multi_part else _count_extras(reply, spans, taken)
        if extras >= max(len(spans), 2):  # Enough guesses will always hold the right ones.
            return RuleGrade(False, False, span, wrong_answer(reply).value)
        is_firm = not any(reply.stance[start] & (HEDGED | NEGATED) for start, _ in spans)
        is_firm = is_firm and not reply.has("or", range(min(spans)[1], max(spans)[0]))
        return RuleGrade(True, is_plain and is_firm and not extras, span)


def _inexact_match(phrases: list[KeyPhrase], reply: ParsedReply, taken: set[int]) -> WordSpan | None:
    alike = [each.span for each in partial_matches(phrases, reply) if each.is_enough]
    for span in (*alike, match_alias(phrases, reply, is_item=True)):
        if span and span[0] not in taken:
            taken.update(range(*span))
            return span
    return None


def _is_offered(at: int, reply: ParsedReply) -> bool:
    return reply.is_novel_word(at) and reply.is_asserted(at) and not reply.stance[at] & BRACKETED


def _count_extras(reply: ParsedReply, spans: list[WordSpan], taken: set[int]) -> int:
    """How many other short items stand in the same row as the right ones."""
    first, last = reply.sentence[min(spans)[0]], reply.sentence[max(spans)[0]]
    extras = 0
    for item in reply.items():
        start, end = item.start, item.stop
        is_in_row = first <= reply.sentence[start] <= last or (first < last and reply.starts_line(start))
        follows_item = reply.punctuation(start).endswith((":", "-", "—")) and start > spans[0][0]
        is_gloss = (":" in reply.gaps[end] or follows_item) and not reply.starts_line(start)
        if is_in_row and len(item) <= _LONGEST_ITEM and taken.isdisjoint(item):
            extras += not is_gloss and any(_is_offered(at, reply) for at in item)
    return extras
