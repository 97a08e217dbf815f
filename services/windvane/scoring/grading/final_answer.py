"""Which of the numbers, dates or options that a reply mentions is its final answer."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.parsed_reply import (
    BOLD,
    BOXED,
    BRACKETED,
    CONCLUDED,
    ENDORSED,
    HEDGED,
    NEGATED,
    ParsedReply,
)

# A mention of this weight or less does not compete: an operand, a line's number, one from the question.
_INCIDENTAL = -2.0
_CLEAR_LEAD = 2.0
# Among values that look equally meant, the right one is seldom there by chance. In a long narrative, with
# no working and no conclusion, which value comes first says less still. Such a grade is unsure.
_BENEFIT_OF_DOUBT, _BENEFIT_IN_NARRATIVE = 0.4, 3.0
_NARRATIVE_LENGTH = 20  # In words.
_STANCE_WEIGHTS = {ENDORSED: 5, BOLD: 3, CONCLUDED: 1, HEDGED: -1.5, NEGATED: -1.5}

Link = Literal["or", "and"]


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    value: str
    right: bool
    sure: bool = True  # That it is read correctly, whether or not it is the answer.
    weight: float = 0  # What its kind knows for or against its being the answer.
    measure: str = ""  # Values in different measures may be one answer said twice.


def grade_mentions(mentions: Sequence[Mention], reply: ParsedReply) -> RuleGrade:
    """The grade of the mention that the reply commits to. Multiple guesses commit to none."""
    asserted = [mention for mention in mentions if reply.is_asserted(mention.start)]
    if not asserted:
        denied = next((mention for mention in mentions if mention.right), None)
        if denied is None:
            return RuleGrade(False, True)
        return RuleGrade(False, reply.has_refusal, reply.char_span(denied.start, denied.end))
    current = asserted
    if reply.corrections:
        last = max((mention.start for mention in asserted if mention.weight > _INCIDENTAL), default=-1)
        corrected = max((start for start, _ in reply.corrections if start <= last), default=0)
        current = [mention for mention in asserted if mention.start >= corrected]
    announced = _announced(current, reply)
    if reply.multi_part:
        chosen = next((mention for mention in current if mention.right), current[0])
        clear = not any(mention.right or not mention.sure for mention in asserted)
    elif announced:
        chosen, clear = announced, True
    else:
        chosen, clear = _best_mention(current, reply)
    guesses = _multiple_guesses(chosen, current, reply)
    # "A, B and C are amphibians. D is the reptile." singles one out after going through the others.
    later = [each for each in current if guesses and each.start >= guesses[-1].end and each.weight > -1]
    later = [each for each in later if not reply.stance[each.start] & (HEDGED | BRACKETED)]
    if later and not announced:
        chosen, clear = _best_mention(later, reply)[0], False
        guesses = _multiple_guesses(chosen, current, reply)
    if guesses and not announced and _is_stated_range(guesses, reply):
        chosen, clear, guesses = max(guesses, key=lambda end: end.right), False, ()
    if guesses:
        span = reply.char_span(guesses[0].start, guesses[-1].end)
        is_plain = any(reply.is_a("or", guess.start - 1) for guess in guesses)
        sure = (is_plain and len(guesses) == len(current)) or not any(each.right for each in asserted)
        return RuleGrade(False, sure, span, "|".join(sorted({guess.value for guess in guesses})))
    if len(current) < len(asserted) and "correction" not in reply.cues:
        clear = clear and all(mention.right == chosen.right for mention in asserted)
    sure = clear and chosen.sure and not reply.stance[chosen.start] & NEGATED
    return RuleGrade(chosen.right, sure, reply.char_span(chosen.start, chosen.end), chosen.value)


def needs_weights(mentions: Sequence[Mention], reply: ParsedReply) -> bool:
    """Not where the only mention is all that the reply says, or is announced and ends it."""
    if len(mentions) != 1 or mentions[0].end < reply.size:
        return bool(mentions)
    start = mentions[0].start
    return start > 0 and not any(_leads_to(cue, start, reply) for cue in reply.announcements if cue <= start)


def _announced(mentions: list[Mention], reply: ParsedReply) -> Mention | None:
    """The value in a box, or the one that follows "the answer is"."""
    boxed = [mention for mention in mentions if reply.stance[mention.start] & BOXED]
    if boxed:
        return next((mention for mention in reversed(boxed) if mention.weight > _INCIDENTAL), boxed[-1])
    starts = [mention.start for mention in mentions]
    for cue in reply.announcements:
        at = bisect_left(starts, cue)
        if at == len(mentions) or not _leads_to(cue, starts[at], reply):
            continue
        # "The answer is 70 + 21 = 91" announces the result.
        sentence = reply.sentence_around(starts[at])
        for mention in mentions[at : at + 12]:
            if mention.start in sentence and (mention.weight > _INCIDENTAL or mention.end == sentence.stop):
                return mention
    return None


def _leads_to(cue: int, value: int, reply: ParsedReply) -> bool:
    """Whether only a few small words of one sentence stand between them."""
    if value - cue > 6 or "." in reply.punctuation(value):
        return False
    small = reply.vocabulary.lists["function_word"]
    for at, word in enumerate(reply.words[cue:value], cue):
        if (len(word) > 1 and word not in small) or "." in reply.punctuation(at):
            return False
    return True


def _best_mention(mentions: list[Mention], reply: ParsedReply) -> tuple[Mention, bool]:
    """The likeliest answer, and whether a mention that would be graded otherwise is clearly behind it."""
    if len(mentions) == 1:
        return mentions[0], mentions[0].weight > _INCIDENTAL
    weights = [_weigh(mention, reply) for mention in mentions]
    meant = [at for at, mention in enumerate(mentions) if mention.weight > _INCIDENTAL]
    first = min(meant, default=0)
    weights[first] += -0.5 if _is_introductory(mentions[first], reply) else 0.5
    concluded = [at for at in meant if reply.stance[mentions[at].start] & CONCLUDED]
    if concluded:
        weights[concluded[-1]] += 3
    is_narrative = reply.size > _NARRATIVE_LENGTH and "=" not in reply.text and not concluded
    benefit = _BENEFIT_IN_NARRATIVE if is_narrative else _BENEFIT_OF_DOUBT
    best = max(range(len(mentions)), key=lambda at: weights[at] + benefit * mentions[at].right)
    chosen = mentions[best]
    competitors = [at for at, mention in enumerate(mentions) if mention.right != chosen.right]
    if chosen.right:
        is_clear = all(weights[at] <= weights[best] - _CLEAR_LEAD for at in competitors)
        return chosen, is_clear and chosen.weight > _INCIDENTAL
    return chosen, not competitors and chosen.weight >= 0


def _is_introductory(mention: Mention, reply: ParsedReply) -> bool:
    """`Built in 1961, it fell in 1989.`"""
    start = reply.clause_around(mention.start).start
    opens = start == reply.sentence_around(mention.start).start < mention.start and reply.is_novel_word(start)
    goes_on = reply.punctuation(mention.end) == "," and not reply.is_a("contrast", mention.end)
    return opens and goes_on and reply.is_a("time_of", mention.start - 1)


def _weigh(mention: Mention, reply: ParsedReply) -> float:
    start, end, stance = mention.start, mention.end, reply.stance[mention.start]
    weight = mention.weight + sum(worth for flag, worth in _STANCE_WEIGHTS.items() if stance & flag)
    if mention.weight <= _INCIDENTAL:
        return weight
    clause = reply.clause_around(start)
    is_opening = clause.start == 0 and all(reply.is_a("function_word", at) for at in range(start))
    if is_opening and end + 1 >= clause.stop:
        weight += 4  # "72 hours. Each day has 24."
    elif end == reply.size and (reply.sentence_around(start).start == start or ":" in reply.gaps[start]):
        weight += 3.5  # A last word, after the reasoning.
    elif stance & BRACKETED:
        weight -= 1.5
    if reply.is_a("copula", start - 1):
        weight += 0.5
    topic = reply.question.topic - reply.question.counted
    if reply.vocabulary.stem(reply.word(start - 2)) in topic and reply.is_a("time_of", start - 1):
        weight += 0.5  # "sank in 1912", where the question was when it sank.
    # An `and` ends its statement: `struck ice on Sunday and sank on Monday`.
    statement = range(clause.start, end) if reply.is_a("and", end) else clause
    return weight + 2 * len(topic & reply.stems_in(statement)) / max(len(topic), 1)


def _multiple_guesses(chosen: Mention, mentions: Sequence[Mention], reply: ParsedReply) -> Sequence[Mention]:
    """The guesses that the chosen mention is one of, if any: `5 or 6`, `5 to 7`, `5, 6, 7`."""
    if len(mentions) == 1:
        return ()
    first = last = next(at for at, mention in enumerate(mentions) if mention is chosen)
    links: set[Link] = set()
    while first and (link := _link(mentions[first - 1], mentions[first], reply)):
        links.add(link)
        first -= 1
    while last + 1 < len(mentions) and (link := _link(mentions[last], mentions[last + 1], reply)):
        links.add(link)
        last += 1
    run = mentions[first : last + 1]
    values = {None if mention.right else mention.value for mention in run}
    if len(values) < 2:
        return ()
    if "or" in links:
        return run
    sentence = reply.sentence_around(run[0].start)
    rest = (*range(sentence.start, run[0].start), *range(run[-1].end, sentence.stop))
    is_all_it_says = all(each.weight > _INCIDENTAL for each in run) and not reply.has_novel_word(rest)
    return run if (len(values) > 2 or is_all_it_says) and not reply.multi_part else ()


def _is_stated_range(run: Sequence[Mention], reply: ParsedReply) -> bool:
    """`The codes have 3 to 7 characters` states a fact. A bare `25 to 27` only guesses."""
    low, high = run[0], run[-1]
    is_range = len(run) == 2 and (reply.is_a("to", low.end) or reply.is_a("between", low.start - 1))
    if not is_range or "hedge" in reply.cues or not reply.continues(high.end):
        return False
    return len(reply.question.topic & reply.stems_in(reply.clause_around(low.start))) > 2


def _link(left: Mention, right: Mention, reply: ParsedReply) -> Link | None:
    """`or` between alternatives or the ends of a range, `and` between items in a row."""
    between = range(left.end, right.start)
    if len(between) > 7:
        return None
    # A gloss says one value twice: 72 hours, or 3 days.
    is_gloss = any(reply.punctuation(at) in (",", "(") for at in range(left.end, right.start + 1))
    if left.measure != right.measure and ((left.measure and right.measure) or is_gloss):
        return None
    is_alternative, cues = reply.has("or", between), reply.vocabulary.stances
    are_hedged = reply.stance[left.start] & reply.stance[right.start] & HEDGED
    is_offered = is_alternative or any("hedge" in cues.at(reply.words, at)[1] for at in between)
    if are_hedged and is_offered and min(left.weight, right.weight) > _INCIDENTAL:
        return "or"
    if is_alternative:  # One word may name what is counted: 5 apples or 6.
        novel = reply.novel_words(between)
        return "or" if not novel or (novel == [left.end] and reply.continues(left.end)) else None
    if len(between) == 1 and reply.is_a("to", left.end):
        return None if reply.question.asks("year") else "or"  # "From 1038 to 1596" tells of a period.
    if len(between) == 1 and reply.is_a("and", left.end):
        return "or" if reply.is_a("between", left.start - 1) else "and"
    if between:
        return None
    gap = reply.gaps[right.start]
    if gap in ("-", "/") and left.weight > _INCIDENTAL:
        return "or"
    return "and" if ("," in gap or "\n" in gap or reply.continues(right.start)) and "." not in gap else None
