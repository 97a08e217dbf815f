"""Yes or no, said outright or by repeating the question as a statement."""

from windvane.scoring.grading.commitment import Mention, decide
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.reading import ASKED, DENIED, HEDGED, Reading
from windvane.scoring.grading.vocabulary import Vocabulary, vocabulary_for
from windvane.scoring.grading.words import words_of


def read_boolean(text: str, vocabulary: Vocabulary, *, alone: bool) -> bool | None:
    """What an accepted answer says. A key may say `yes` whatever the question's language."""
    words = words_of(text)
    for known in (vocabulary, vocabulary_for("en")):
        end, meanings = known.yes_or_no.at(words, 0)
        if meanings and not (alone and (end < len(words) or words[0] not in known.lists["plain_verdict"])):
            return meanings[0]
    return None if alone else {("1",): True, ("y",): True, ("0",): False, ("n",): False}.get(words)


class BooleanKey:
    def __init__(self, expected: bool) -> None:
        self._expected = expected

    def grade(self, reading: Reading) -> Finding:
        mentions = self._mentions(reading)
        if not mentions:
            return self._restated(reading)
        for first, second in zip(mentions, mentions[1:], strict=False):
            if first.right != second.right and second.start == first.end + 1 and reading.is_a("and", first.end):
                return Finding(False, True, reading.span(first.start, second.end), "no|yes")
        return decide(mentions, reading)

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
            says_yes, start = meanings[0], at
            if reading.stance[at] & DENIED and reading.word(at - 1) in reading.vocabulary.negations:
                says_yes, start = not says_yes, at - 1  # "not true"
                reading.stance[start] &= ~DENIED
            is_plain = reading.is_a("plain_verdict", at)
            right = says_yes == self._expected
            # To "Isn't it...?", people say yes and no to mean either.
            sure = not reading.asking.is_negated and (is_plain or reading.sentence[at] == 0)
            mentions.append(Mention(start, end, _name(says_yes), right, sure, 1 if is_plain else -1.5))
        plain = [mention for mention in mentions if mention.weight > 0]
        return plain or mentions

    def _restated(self, reading: Reading) -> Finding:
        """`Penguins cannot fly` and `They can't` say no. So, less plainly, does `A whale is a mammal`."""
        if not reading.size or "refusal" in reading.cues:
            return Finding(False, True)
        topic, stem = reading.asking.topic, reading.vocabulary.stem
        clauses = list(map(range, reading.clause_starts, reading.clause_starts[1:]))
        clause = max(clauses, key=lambda words: len(topic & {stem(reading.words[at]) for at in words}))
        said = {stem(reading.words[at]) for at in clause}
        negations = sum(start in clause for start, _ in reading.cues.get("negation", ()))
        news = [at for at in clause if reading.is_news(at) and reading.words[at] not in reading.vocabulary.negations]
        has_verb = any(reading.is_a("copula", at) or reading.is_a("auxiliary", at) for at in clause)
        is_answer = bool(topic & said) or (not news and (has_verb or negations > 0))
        if not is_answer or reading.stance[clause[-1]] & (ASKED | HEDGED):
            return Finding(False, False)
        says_yes = negations % 2 == 0 and (not news or topic <= said)
        span = reading.span(clause.start, clause.stop)
        return Finding(says_yes == self._expected, False, span, _name(says_yes))


def _is_verdict(reading: Reading, start: int, end: int) -> bool:
    """Not the `no` of `no expert`, nor the `wrong` of `I may be wrong`."""
    words, light = reading.words, reading.vocabulary.light_words
    if not reading.is_a("plain_verdict", start):
        clause = reading.clause_around(start)
        stands_alone = all(words[at] in light or words[at] in reading.vocabulary.negations or start <= at < end for at in clause)
        is_about_writer = any(reading.is_a("writer", at) for at in range(max(clause.start, start - 3), start))
        return stands_alone and not is_about_writer and not reading.runs_on(end)
    if not reading.runs_on(end) or reading.opens_clause(end):
        return not (reading.sign(end) == "." and reading.word(end).isdecimal())  # No. 5
    if reading.is_a("or", end) or reading.is_a("and", end) or reading.is_a("subordinating", end):
        return True
    if words[start] in reading.vocabulary.negations:
        return reading.opens_clause(start) and words[end] in reading.vocabulary.stop_words - reading.vocabulary.lists["none"] and words[end] not in ("more", "other", "such")
    return reading.opens_clause(start) or words[end] in light


def _name(says_yes: bool) -> str:
    return "yes" if says_yes else "no"
