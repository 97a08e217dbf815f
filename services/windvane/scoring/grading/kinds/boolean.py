"""Yes or no, said outright or by repeating the question as a statement."""

from itertools import pairwise

from windvane.scoring.grading.candidates.commitment import decide
from windvane.scoring.grading.candidates.mentions import Mention
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.parsing.vocabulary import Vocabulary, vocabulary_for
from windvane.scoring.grading.parsing.words import words_of
from windvane.scoring.grading.reading import ASKED, DENIED, HEDGED, Reading

_SHORTHAND = {"1": True, "y": True, "t": True, "0": False, "n": False, "f": False}


def read_boolean(text: str, vocabulary: Vocabulary, *, alone: bool) -> bool | None:
    """What an accepted answer says, in its language or English. If `alone`, only a plain yes or no."""
    words = words_of(text)
    for known in (vocabulary, vocabulary_for("en")):
        meanings = known.yes_or_no.at(words, 0)[1]
        if meanings and (not alone or (len(words) == 1 and words[0] in known.lists["plain_verdict"])):
            return meanings[0]
    return None if alone else _SHORTHAND.get(" ".join(words))


class BooleanKey:
    def __init__(self, expected: bool) -> None:
        self._expected = expected

    def grade(self, reading: Reading) -> Finding:
        if reading.size == 1 and (reading.has("bare_yes") or reading.has("bare_no")):
            says_yes = reading.has("bare_yes")
            return Finding(says_yes == self._expected, True, reading.span(0, 1), _name(says_yes))
        mentions = self._mentions(reading)
        plain = [mention for mention in mentions if reading.is_a("plain_verdict", mention.end - 1)]
        return decide(plain or mentions, reading) if mentions else self._restated(reading)

    def _mentions(self, reading: Reading) -> list[Mention]:
        table = reading.vocabulary.yes_or_no
        mentions: list[Mention] = []
        end = 0
        for at, word in enumerate(reading.words):
            if at < end or word not in table.openers:
                continue
            end, meanings = table.at(reading.words, at)
            if end > at + 1 and not reading.runs_on(at + 1):  # "Certainly. Not all..."
                end, meanings = at + 1, table.at([word], 0)[1]
            if not meanings or not _is_verdict(reading, at, end):
                continue
            says_yes = meanings[0]
            if reading.stance[at] & DENIED:  # "Not true", "I don't think that's right"
                says_yes = not says_yes
                reading.stance[at] &= ~DENIED
            # To "Isn't it...?", people say yes and no to mean either.
            sure = not reading.asking.is_negated and (
                reading.is_a("plain_verdict", at) or not reading.sentence[at]
            )
            mentions.append(Mention(at, end, _name(says_yes), says_yes == self._expected, sure))
        return mentions

    def _restated(self, reading: Reading) -> Finding:
        """`Penguins cannot fly` and `They can't` say no. So, less plainly, does `A whale is a mammal`."""
        topic = reading.asking.topic
        clauses = [range(start, end) for start, end in pairwise(reading.clause_starts)]
        clauses = [clause for clause in clauses if _may_answer(clause, reading)]
        if not clauses:
            return Finding(False, "refusal" in reading.cues or not reading.size)
        main = [clause for clause in clauses if not reading.is_a("subordinating", clause.start)]
        clause = max(main or clauses, key=lambda words: len(topic & reading.stems_in(words)))
        negations = sum(start in clause for start, _ in reading.cues.get("negation", ()))
        says_other = any(map(reading.is_news, clause)) and not topic <= reading.stems_in(clause)
        says_yes = negations % 2 == 0 and not says_other
        span = reading.span(clause.start, clause.stop)
        return Finding(says_yes == self._expected, False, span, _name(says_yes))


def _is_verdict(reading: Reading, start: int, end: int) -> bool:
    """Not the `no` of `no expert`, nor the `wrong` of `I may be wrong`."""
    ends_phrase = not reading.runs_on(end) or reading.opens_clause(end)
    if not reading.is_a("plain_verdict", start):
        clause = reading.clause_around(start)
        is_about_writer = reading.has("writer", range(max(clause.start, start - 3), start))
        rest = range(end, clause.stop)
        if reading.is_a("pronoun", end) and not any(map(reading.is_news, rest)):  # "Of course it is."
            ends_phrase = reading.vocabulary.negations.isdisjoint(reading.words[end : clause.stop])
        is_opening = not any(map(reading.is_news, range(clause.start, start)))
        return ends_phrase and is_opening and not is_about_writer
    if ends_phrase:
        # "Symphony No. 5" gives no verdict, but "No. 51 is 3 × 17" does.
        is_numbering = reading.sign(end) == "." and reading.word(end).isdecimal()
        return not is_numbering or (reading.opens_clause(start) and not _is_quoted(reading, start))
    if any(reading.is_a(role, end) for role in ("or", "and", "subordinating")):
        return True
    if reading.words[start] in reading.vocabulary.negations:  # "No it isn't"
        return reading.opens_clause(start) and (reading.is_a("pronoun", end) or reading.is_a("writer", end))
    return reading.opens_clause(start) or reading.words[end] in reading.vocabulary.light_words


def _is_quoted(reading: Reading, at: int) -> bool:
    return (reading.words[at], reading.word(at + 1)) in reading.asking.word_pairs


def _may_answer(clause: range, reading: Reading) -> bool:
    """Whether a clause is about the question's subject, or is as short as `It is`."""
    refusals = reading.cues.get("refusal", ())[:20]
    if reading.stance[clause[-1]] & (ASKED | HEDGED) or any(start in clause for start, _ in refusals):
        return False
    if not reading.asking.topic.isdisjoint(reading.stems_in(clause)):
        return True
    has_verb = any(reading.has(role, clause) for role in ("copula", "auxiliary", "opinion"))
    # "Most likely not."
    is_denial = len(clause) > 1 and reading.words[clause[-1]] in reading.vocabulary.negations
    is_talk = reading.has("second_thoughts", clause) and not is_denial
    return (has_verb or is_denial) and not is_talk and not any(map(reading.is_news, clause))


def _name(says_yes: bool) -> str:
    return "yes" if says_yes else "no"
