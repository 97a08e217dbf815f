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
        clause = max(clauses, key=lambda words: len(topic & reading.stems_in(words)))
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
        return (
            ends_phrase and not is_about_writer and not any(map(reading.is_news, range(clause.start, start)))
        )
    if ends_phrase:
        return not (reading.sign(end) == "." and reading.word(end).isdecimal())  # No. 5
    if any(reading.is_a(role, end) for role in ("or", "and", "subordinating")):
        return True
    if reading.words[start] in reading.vocabulary.negations:  # "No it isn't"
        return reading.opens_clause(start) and (reading.is_a("pronoun", end) or reading.is_a("writer", end))
    return reading.opens_clause(start) or reading.words[end] in reading.vocabulary.light_words


def _may_answer(clause: range, reading: Reading) -> bool:
    """Whether a clause is about the question's subject, or is as short as `It is`."""
    refusals = reading.cues.get("refusal", ())[:20]
    if reading.stance[clause[-1]] & (ASKED | HEDGED) or any(start in clause for start, _ in refusals):
        return False
    if not reading.asking.topic.isdisjoint(reading.stems_in(clause)):
        return True
    has_verb = any(reading.has(role, clause) for role in ("copula", "auxiliary", "opinion"))
    return has_verb and not any(map(reading.is_news, clause)) and not reading.has("second_thoughts", clause)


def _name(says_yes: bool) -> str:
    return "yes" if says_yes else "no"
