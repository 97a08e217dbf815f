"""A value that a reply mentions, and when several of them are a spray of guesses."""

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
    NOT_ASSERTED,
    ParsedReply,
)

# A mention of this weight or less is no rival: an operand, a line's number, the question's own figure.
INCIDENTAL = -2.0
_CLEAR_LEAD = 2.0
# Among values that look equally meant, the right one is seldom there by chance. In a long account, with
# no working and no conclusion, which value comes first says less still. Such a grade is unsure.
_BENEFIT_OF_DOUBT, _BENEFIT_IN_LONG_ACCOUNT = 0.4, 3.0
_LONG_ACCOUNT = 20  # In words.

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
    """The grade of the mention that the reply commits to. A spray of guesses commits to none."""
    standing = [mention for mention in mentions if not reply.stance[mention.start] & NOT_ASSERTED]
    if not standing:
        denied = next((mention for mention in mentions if mention.right), None)
        if denied is None:
            return RuleGrade(False, True)
        return RuleGrade(False, "refusal" in reply.cues, reply.char_span(denied.start, denied.end))
    current = _after_corrections(standing, reply)
    announced = _announced(current, reply)
    if reply.multi_part:
        chosen = next((mention for mention in current if mention.right), current[0])
        clear = not any(mention.right or not mention.sure for mention in standing)
    elif announced:
        chosen, clear = announced, True
    else:
        chosen, clear = _best_mention(current, reply)
    guesses = guesses_around(chosen, current, reply)
    if guesses and not announced and (rest := _beyond(guesses, current, reply)):
        chosen, clear = _best_mention(rest, reply)[0], False  # "A, B and C are amphibians. D is the reptile."
        guesses = guesses_around(chosen, current, reply)
    if guesses and not announced and is_stated_range(guesses, reply):
        chosen, clear, guesses = max(guesses, key=lambda end: end.right), False, ()
    if guesses:
        span = reply.char_span(guesses[0].start, guesses[-1].end)
        is_plain = any(reply.is_a("or", guess.start - 1) for guess in guesses)
        sure = (is_plain and len(guesses) == len(current)) or not any(each.right for each in standing)
        return RuleGrade(False, sure, span, "|".join(sorted({guess.value for guess in guesses})))
    if len(current) < len(standing) and "correction" not in reply.cues:
        clear = clear and all(mention.right == chosen.right for mention in standing)
    sure = clear and chosen.sure and not reply.stance[chosen.start] & NEGATED
    return RuleGrade(chosen.right, sure, reply.char_span(chosen.start, chosen.end), chosen.value)


def corrections(reply: ParsedReply) -> list[tuple[int, int]]:
    """Where the reply takes back what it said, in order. A doubt that ends in `yes` does not."""
    cues = reply.cues
    confirmed = cues["confirmation"][-1][0] if "confirmation" in cues else -1
    doubts = [cue for cue in cues.get("afterthought", ()) if cue[0] > max(confirmed, 0)]
    return sorted([*cues.get("correction", ()), *doubts])


def announcements(reply: ParsedReply) -> list[int]:
    """The words that follow "the answer is" and its like, the most telling first."""
    ends = [end for _, end in reply.cues.get("answer", ())]
    ends += [end for _, end in reply.cues.get("heading", ())]
    return [end for _, end in reversed(reply.cues.get("final", []))] + sorted(ends, reverse=True)


def _after_corrections(standing: list[Mention], reply: ParsedReply) -> list[Mention]:
    last = max((mention.start for mention in standing if mention.weight > INCIDENTAL), default=-1)
    turn = max((start for start, _ in corrections(reply) if start <= last), default=0)
    return [mention for mention in standing if mention.start >= turn]


def _beyond(guesses: Sequence[Mention], mentions: list[Mention], reply: ParsedReply) -> list[Mention]:
    """What a reply singles out after it has gone through the candidates."""
    later = (mention for mention in mentions if mention.start >= guesses[-1].end and mention.weight > -1)
    return [mention for mention in later if not reply.stance[mention.start] & (HEDGED | BRACKETED)]


def _announced(mentions: list[Mention], reply: ParsedReply) -> Mention | None:
    """The value in a box, or the one that follows "the answer is"."""
    boxed = [mention for mention in mentions if reply.stance[mention.start] & BOXED]
    if boxed:
        return next((mention for mention in reversed(boxed) if mention.weight > INCIDENTAL), boxed[-1])
    starts = [mention.start for mention in mentions]
    for cue in announcements(reply):
        at = bisect_left(starts, cue)
        if at == len(mentions) or not _leads_to(cue, starts[at], reply):
            continue
        # "The answer is 70 + 21 = 91" announces the result.
        sentence = reply.sentence_around(starts[at])
        for mention in mentions[at : at + 12]:
            if mention.start in sentence and (mention.weight > INCIDENTAL or mention.end == sentence.stop):
                return mention
    return None


def _leads_to(cue: int, start: int, reply: ParsedReply) -> bool:
    between = range(cue, start)
    if len(between) > 6 or any("." in reply.punctuation(at) for at in range(cue, start + 1)):
        return False
    return all(
        reply.words[at] in reply.vocabulary.function_words or len(reply.words[at]) == 1 for at in between
    )


def _best_mention(mentions: list[Mention], reply: ParsedReply) -> tuple[Mention, bool]:
    """The likeliest answer, and whether a mention that would be graded otherwise is clearly behind it."""
    if len(mentions) == 1:
        return mentions[0], mentions[0].weight > INCIDENTAL
    weights = [_weigh(mention, reply) for mention in mentions]
    first = next((at for at, mention in enumerate(mentions) if mention.weight > INCIDENTAL), 0)
    weights[first] += -0.5 if _sets_the_scene(mentions[first], reply) else 0.5
    concluded = [at for at, mention in enumerate(mentions) if reply.stance[mention.start] & CONCLUDED]
    concluded = [at for at in concluded if mentions[at].weight > INCIDENTAL]
    if concluded:
        weights[concluded[-1]] += 3
    is_account = reply.size > _LONG_ACCOUNT and "=" not in reply.text and not concluded
    benefit = _BENEFIT_IN_LONG_ACCOUNT if is_account else _BENEFIT_OF_DOUBT
    best = max(range(len(mentions)), key=lambda at: weights[at] + benefit * mentions[at].right)
    chosen = mentions[best]
    competitors = [at for at, mention in enumerate(mentions) if mention.right != chosen.right]
    if chosen.right:
        is_clear = all(weights[at] <= weights[best] - _CLEAR_LEAD for at in competitors)
        return chosen, is_clear and chosen.weight > INCIDENTAL
    return chosen, not competitors and chosen.weight >= 0


def _sets_the_scene(mention: Mention, reply: ParsedReply) -> bool:
    """`Built in 1961, it fell in 1989.`"""
    clause = reply.clause_around(mention.start)
    opens_sentence = clause.start == reply.sentence_around(mention.start).start < mention.start
    goes_on = reply.punctuation(mention.end) == "," and not reply.is_a("contrast", mention.end)
    return (
        opens_sentence
        and goes_on
        and reply.is_a("time_of", mention.start - 1)
        and reply.is_novel_word(clause.start)
    )


def _weigh(mention: Mention, reply: ParsedReply) -> float:
    stance = reply.stance[mention.start]
    weight = mention.weight
    for mark, worth in ((ENDORSED, 5), (BOLD, 3), (CONCLUDED, 1), (HEDGED, -1.5), (NEGATED, -1.5)):
        weight += worth * bool(stance & mark)
    if mention.weight <= INCIDENTAL:
        return weight
    clause = reply.clause_around(mention.start)
    if clause.start == 0 and mention.end + 1 >= clause.stop and _opens_with(mention, reply):
        weight += 4  # "72 hours. Each day has 24."
    elif mention.end == reply.size and _stands_apart(mention, reply):
        weight += 3.5  # A last word, after the reasoning.
    elif stance & BRACKETED:
        weight -= 1.5
    if reply.is_a("copula", mention.start - 1):
        weight += 0.5
    topic = reply.question.topic - reply.question.counted
    shared = topic & reply.stems_in(_statement_of(mention, clause, reply))
    verb = reply.vocabulary.stem(reply.word(mention.start - 2))
    if verb in topic and reply.is_a("time_of", mention.start - 1):
        weight += 0.5  # "sank in 1912", where the question was when it sank.
    return weight + 2 * len(shared) / max(len(topic), 1)


def _stands_apart(mention: Mention, reply: ParsedReply) -> bool:
    return reply.sentence_around(mention.start).start == mention.start or ":" in reply.gaps[mention.start]


def _statement_of(mention: Mention, clause: range, reply: ParsedReply) -> range:
    """Its clause, up to an `and` that follows it: `struck ice on Sunday and sank on Monday`."""
    return range(clause.start, mention.end) if reply.is_a("and", mention.end) else clause


def _opens_with(mention: Mention, reply: ParsedReply) -> bool:
    light = reply.vocabulary.function_words
    return all(word in light for word in reply.words[: mention.start])


def guesses_around(chosen: Mention, mentions: Sequence[Mention], reply: ParsedReply) -> Sequence[Mention]:
    """The guesses that the chosen mention is one of, if any: `5 or 6`, `5 to 7`, `5, 6, 7`."""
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
    are_guesses = len(values) > 2 or _is_all_that_is_said(run, reply)
    return run if are_guesses and not reply.multi_part else ()


def is_stated_range(run: Sequence[Mention], reply: ParsedReply) -> bool:
    """`The codes have 3 to 7 characters` states a fact. A bare `25 to 27` only guesses."""
    low, high = run[0], run[-1]
    is_range = len(run) == 2 and (reply.is_a("to", low.end) or reply.is_a("between", low.start - 1))
    if not is_range or "hedge" in reply.cues or not reply.continues(high.end):
        return False
    return len(reply.question.topic & reply.stems_in(reply.clause_around(low.start))) > 2


def _is_all_that_is_said(run: Sequence[Mention], reply: ParsedReply) -> bool:
    sentence = reply.sentence_around(run[0].start)
    rest = (*range(sentence.start, run[0].start), *range(run[-1].end, sentence.stop))
    return all(mention.weight > INCIDENTAL for mention in run) and not any(map(reply.is_novel_word, rest))


def _link(left: Mention, right: Mention, reply: ParsedReply) -> Link | None:
    """`or` between alternatives or the ends of a range, `and` between items in a row."""
    between = range(left.end, right.start)
    if len(between) > 7:
        return None
    is_gloss = any(
        reply.punctuation(at) in (",", "(") for at in range(left.end, right.start + 1)
    )  # 72 hours, or 3 days
    if left.measure != right.measure and ((left.measure and right.measure) or is_gloss):
        return None
    is_alternative = any(reply.is_a("or", at) for at in between)
    are_hedged = reply.stance[left.start] & reply.stance[right.start] & HEDGED
    if are_hedged and min(left.weight, right.weight) > INCIDENTAL:
        is_alternative = is_alternative or _has_hedge(between, reply)
        if is_alternative:
            return "or"
    novel = [at for at in between if reply.is_novel_word(at)]
    if is_alternative:  # One word may name what is counted: 5 apples or 6.
        return "or" if not novel or (novel == [left.end] and reply.continues(left.end)) else None
    if len(between) == 1:
        return _link_by_word(left, reply)
    if between:
        return None
    if reply.gaps[right.start] in ("-", "/") and left.weight > INCIDENTAL:
        return "or"
    is_in_row = (
        "," in reply.gaps[right.start] or reply.starts_line(right.start) or reply.continues(right.start)
    )
    return "and" if is_in_row and "." not in reply.gaps[right.start] else None


def _has_hedge(words: range, reply: ParsedReply) -> bool:
    return any("hedge" in reply.vocabulary.stances.at(reply.words, at)[1] for at in words)


def _link_by_word(left: Mention, reply: ParsedReply) -> Link | None:
    if reply.is_a("to", left.end):
        return None if reply.question.asks("year") else "or"  # "From 1038 to 1596" tells of a period.
    if reply.is_a("and", left.end):
        return "or" if reply.is_a("between", left.start - 1) else "and"
    return None
