"""Which of the values that a reply mentions is its answer."""

from bisect import bisect_left
from collections.abc import Sequence

from windvane.scoring.grading.candidates.mentions import IN_PASSING, Mention, guesses_around, is_stated_range
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.reading import (
    ASIDE,
    BOLD,
    BOXED,
    CONCLUDED,
    ENDORSED,
    HEDGED,
    NEGATED,
    NOT_ASSERTED,
    Reading,
)

_CLEAR_LEAD = 2.0
# Among values that look equally meant, the right one is seldom there by chance. In a long account, with
# no working and no conclusion, which value comes first says less still. Such a grade is unsure.
_BENEFIT_OF_DOUBT, _BENEFIT_IN_LONG_ACCOUNT = 0.4, 3.0
_LONG_ACCOUNT = 20  # In words.


def decide(mentions: Sequence[Mention], reading: Reading) -> Finding:
    """The grade of the mention that the reply commits to. A spray of guesses commits to none."""
    standing = [mention for mention in mentions if not reading.stance[mention.start] & NOT_ASSERTED]
    if not standing:
        denied = next((mention for mention in mentions if mention.right), None)
        if denied is None:
            return Finding(False, True)
        return Finding(False, "refusal" in reading.cues, reading.span(denied.start, denied.end))
    current = _after_corrections(standing, reading)
    announced = _announced(current, reading)
    if reading.crowded:
        chosen = next((mention for mention in current if mention.right), current[0])
        clear = not any(mention.right or not mention.sure for mention in standing)
    elif announced:
        chosen, clear = announced, True
    else:
        chosen, clear = _weightiest(current, reading)
    guesses = guesses_around(chosen, current, reading)
    if guesses and not announced and (rest := _beyond(guesses, current, reading)):
        chosen, clear = _weightiest(rest, reading)[0], False  # "A, B and C are amphibians. D is the reptile."
        guesses = guesses_around(chosen, current, reading)
    if guesses and not announced and is_stated_range(guesses, reading):
        chosen, clear, guesses = max(guesses, key=lambda end: end.right), False, ()
    if guesses:
        span = reading.span(guesses[0].start, guesses[-1].end)
        is_plain = any(reading.is_a("or", guess.start - 1) for guess in guesses)
        sure = (is_plain and len(guesses) == len(current)) or not any(each.right for each in standing)
        return Finding(False, sure, span, "|".join(sorted({guess.value for guess in guesses})))
    if len(current) < len(standing) and "correction" not in reading.cues:
        clear = clear and all(mention.right == chosen.right for mention in standing)
    sure = clear and chosen.sure and not reading.stance[chosen.start] & NEGATED
    return Finding(chosen.right, sure, reading.span(chosen.start, chosen.end), chosen.value)


def corrections(reading: Reading) -> list[tuple[int, int]]:
    """Where the reply takes back what it said, in order. A doubt that ends in `yes` does not."""
    cues = reading.cues
    confirmed = cues["confirmation"][-1][0] if "confirmation" in cues else -1
    doubts = [cue for cue in cues.get("afterthought", ()) if cue[0] > max(confirmed, 0)]
    return sorted([*cues.get("correction", ()), *doubts])


def announcements(reading: Reading) -> list[int]:
    """The words that follow "the answer is" and its like, the most telling first."""
    ends = [end for _, end in reading.cues.get("answer", ())]
    ends += [end for _, end in reading.cues.get("heading", ())]
    return [end for _, end in reversed(reading.cues.get("final", []))] + sorted(ends, reverse=True)


def _after_corrections(standing: list[Mention], reading: Reading) -> list[Mention]:
    last = max((mention.start for mention in standing if mention.weight > IN_PASSING), default=-1)
    turn = max((start for start, _ in corrections(reading) if start <= last), default=0)
    return [mention for mention in standing if mention.start >= turn]


def _beyond(guesses: Sequence[Mention], mentions: list[Mention], reading: Reading) -> list[Mention]:
    """What a reply singles out after it has gone through the candidates."""
    later = (mention for mention in mentions if mention.start >= guesses[-1].end and mention.weight > -1)
    return [mention for mention in later if not reading.stance[mention.start] & (HEDGED | ASIDE)]


def _announced(mentions: list[Mention], reading: Reading) -> Mention | None:
    """The value in a box, or the one that follows "the answer is"."""
    boxed = [mention for mention in mentions if reading.stance[mention.start] & BOXED]
    if boxed:
        return next((mention for mention in reversed(boxed) if mention.weight > IN_PASSING), boxed[-1])
    starts = [mention.start for mention in mentions]
    for cue in announcements(reading):
        at = bisect_left(starts, cue)
        if at == len(mentions) or not _leads_to(cue, starts[at], reading):
            continue
        # "The answer is 70 + 21 = 91" announces the result.
        sentence = reading.sentence_around(starts[at])
        for mention in mentions[at : at + 12]:
            if mention.start in sentence and (mention.weight > IN_PASSING or mention.end == sentence.stop):
                return mention
    return None


def _leads_to(cue: int, start: int, reading: Reading) -> bool:
    between = range(cue, start)
    if len(between) > 6 or any("." in reading.sign(at) for at in range(cue, start + 1)):
        return False
    return all(
        reading.words[at] in reading.vocabulary.light_words or len(reading.words[at]) == 1 for at in between
    )


def _weightiest(mentions: list[Mention], reading: Reading) -> tuple[Mention, bool]:
    """The likeliest answer, and whether a mention that would be graded otherwise is clearly behind it."""
    if len(mentions) == 1:
        return mentions[0], mentions[0].weight > IN_PASSING
    weights = [_weigh(mention, reading) for mention in mentions]
    first = next((at for at, mention in enumerate(mentions) if mention.weight > IN_PASSING), 0)
    weights[first] += -0.5 if _sets_the_scene(mentions[first], reading) else 0.5
    concluded = [at for at, mention in enumerate(mentions) if reading.stance[mention.start] & CONCLUDED]
    concluded = [at for at in concluded if mentions[at].weight > IN_PASSING]
    if concluded:
        weights[concluded[-1]] += 3
    is_account = reading.size > _LONG_ACCOUNT and "=" not in reading.text and not concluded
    benefit = _BENEFIT_IN_LONG_ACCOUNT if is_account else _BENEFIT_OF_DOUBT
    best = max(range(len(mentions)), key=lambda at: weights[at] + benefit * mentions[at].right)
    chosen = mentions[best]
    rivals = [at for at, mention in enumerate(mentions) if mention.right != chosen.right]
    if chosen.right:
        is_clear = all(weights[at] <= weights[best] - _CLEAR_LEAD for at in rivals)
        return chosen, is_clear and chosen.weight > IN_PASSING
    return chosen, not rivals and chosen.weight >= 0


def _sets_the_scene(mention: Mention, reading: Reading) -> bool:
    """`Built in 1961, it fell in 1989.`"""
    clause = reading.clause_around(mention.start)
    opens_sentence = clause.start == reading.sentence_around(mention.start).start < mention.start
    goes_on = reading.sign(mention.end) == "," and not reading.is_a("contrast", mention.end)
    return (
        opens_sentence
        and goes_on
        and reading.is_a("time_of", mention.start - 1)
        and reading.is_news(clause.start)
    )


def _weigh(mention: Mention, reading: Reading) -> float:
    stance = reading.stance[mention.start]
    weight = mention.weight
    for mark, worth in ((ENDORSED, 5), (BOLD, 3), (CONCLUDED, 1), (HEDGED, -1.5), (NEGATED, -1.5)):
        weight += worth * bool(stance & mark)
    if mention.weight <= IN_PASSING:
        return weight
    clause = reading.clause_around(mention.start)
    if clause.start == 0 and mention.end + 1 >= clause.stop and _opens_with(mention, reading):
        weight += 4  # "72 hours. Each day has 24."
    elif mention.end == reading.size and _stands_apart(mention, reading):
        weight += 3.5  # A last word, after the reasoning.
    elif stance & ASIDE:
        weight -= 1.5
    if reading.is_a("copula", mention.start - 1):
        weight += 0.5
    topic = reading.asking.topic - reading.asking.counted
    shared = topic & reading.stems_in(_statement_of(mention, clause, reading))
    verb = reading.vocabulary.stem(reading.word(mention.start - 2))
    if verb in topic and reading.is_a("time_of", mention.start - 1):
        weight += 0.5  # "sank in 1912", where the question was when it sank.
    return weight + 2 * len(shared) / max(len(topic), 1)


def _stands_apart(mention: Mention, reading: Reading) -> bool:
    return reading.sentence_around(mention.start).start == mention.start or ":" in reading.gaps[mention.start]


def _statement_of(mention: Mention, clause: range, reading: Reading) -> range:
    """Its clause, up to an `and` that follows it: `struck ice on Sunday and sank on Monday`."""
    return range(clause.start, mention.end) if reading.is_a("and", mention.end) else clause


def _opens_with(mention: Mention, reading: Reading) -> bool:
    light = reading.vocabulary.light_words
    return all(word in light for word in reading.words[: mention.start])
