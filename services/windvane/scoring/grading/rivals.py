"""Signs that a reply which names the right answer means another, or several."""

from typing import NamedTuple

from windvane.scoring.grading.commitment import announcements, corrections
from windvane.scoring.grading.reading import BOLD, BOXED, HEDGED, NOT_ASSERTED, Reading

Place = tuple[int, int]

_LONGEST_NAME = 5  # In words.


class Rival(NamedTuple):
    place: Place
    wins: bool  # Otherwise it only casts doubt.


def rival_of(places: list[Place], reading: Reading, *, is_proper: bool) -> Rival | None:
    """`places` are where the reply asserts an accepted answer."""
    own = {at for start, end in places for at in range(start, end)}
    for start, end in reversed(corrections(reading)):
        if start < places[-1][0]:
            places = [place for place in places if place[0] > start]
            break
        if rival := _replacement(reading, start, end, is_proper=is_proper):
            return rival
    if reading.crowded:
        return None
    if stressed := _stressed(reading, own):
        return None if own.intersection(range(*stressed)) else Rival(stressed, True)
    guesses = [_guesses_around(place, reading, own) for place in places[:20]]
    if all(guesses):
        return guesses[0]
    return _opening_answer(places[0], reading, is_proper=is_proper)


def _replacement(reading: Reading, start: int, end: int, *, is_proper: bool) -> Rival | None:
    """What a correction puts in the answer's place. After a mere `actually`, it must look like an answer."""
    cues = reading.cues
    is_outright = (start, end) in cues.get("correction", ())[-3:]
    for at in range(end, min(end + 40, reading.size)):
        if not reading.is_news(at) or reading.stance[at] & NOT_ASSERTED or reading.is_a("second_thoughts", at):
            continue
        if reading.words[at] in reading.vocabulary.negations or (is_proper and reading.written[at][0].islower()):
            continue
        clause = reading.clause_around(at)
        name = _name_at(reading, at)
        rest = [other for other in range(name[1], clause.stop) if reading.is_news(other)]
        lead = at - 1 - (reading.word(at - 1) in reading.vocabulary.articles)
        is_offered = lead < max(end, clause.start) or reading.is_a("copula", lead)
        if is_outright or (is_offered and not rest):
            return Rival(name, True)
    return Rival((start, end), is_outright)


def _stressed(reading: Reading, own: set[int]) -> Place | None:
    """What the reply puts in a box, announces as its answer, or alone sets in bold."""
    if boxes := _runs(reading, BOXED):
        return boxes[-1]
    for cue in announcements(reading)[:20]:
        ahead = range(cue, min(cue + 6, reading.size))
        at = next((at for at in ahead if at in own or reading.is_news(at)), None)
        if at is None or reading.stance[at] & (NOT_ASSERTED | HEDGED):
            continue
        if not any(reading.is_a("copula", each) or ":" in reading.gaps[each] for each in range(cue, at + 1)):
            continue
        sentence = reading.sentence_around(at)
        rest = range(at, sentence.stop)
        if any(reading.is_a("or", each) for each in rest):
            return None
        clause = range(at, reading.clause_around(at).stop)
        if len(clause) <= _LONGEST_NAME:
            return at, sentence.stop if reading.sign(clause.stop) in (",", "(") and not reading.is_a("contrast", clause.stop) else clause.stop
    bold = [run for run in _runs(reading, BOLD) if _is_offered(run, reading, own)]
    return bold[0] if len(bold) == 1 and not own.intersection(range(*bold[0])) else None


def _is_offered(run: Place, reading: Reading, own: set[int]) -> bool:
    """Not a heading, a label or the question's own words."""
    start, end = run
    is_heading = ":" in reading.gaps[end] or reading.is_a("second_thoughts", start)
    is_new = any(at in own or (reading.is_news(at) and reading.words[at].isalpha()) for at in range(start, end))
    return is_new and not is_heading and not reading.stance[start] & NOT_ASSERTED


def _runs(reading: Reading, mark: int) -> list[Place]:
    runs: list[Place] = []
    for at, stance in enumerate(reading.stance):
        if stance & mark:
            joins = runs and runs[-1][1] == at and "**" not in reading.gaps[at]
            runs.append((runs.pop()[0] if joins else at, at + 1))
    return runs


def _guesses_around(place: Place, reading: Reading, own: set[int]) -> Rival | None:
    """`It could be oxygen, nitrogen or argon`, or a bare row of names where one was asked for."""
    sentence = reading.sentence_around(place[0])
    is_hedged = bool(reading.stance[place[0]] & HEDGED)
    if is_hedged and len(reading.cues.get("hedge", ())) > 1:
        return Rival((sentence.start, sentence.stop), reading.size < 30)
    ors = [at for at in range(sentence.start, min(sentence.stop + 1, reading.size)) if reading.is_a("or", at) and at not in own]
    ors = [at for at in ors if _joins(at, place, reading) and not _joins_synonyms(at, reading, own)]
    if not ors:
        return _bare_row(reading, own)
    if is_hedged or reading.stance[min(ors[0] + 2, reading.size - 1)] & HEDGED:
        return Rival((sentence.start, sentence.stop), True)
    news = [at for at in sentence if at not in own and reading.is_news(at)]
    commas = sum("," in reading.gaps[at] for at in sentence[1:])
    is_gloss = reading.sign(ors[0])[-1:] in ("(", ",") and commas < 2
    is_all_there_is = len(news) <= 2 * (commas + 1) and len(sentence) + 3 >= reading.size
    return Rival((sentence.start, sentence.stop), is_all_there_is and not is_gloss)


def _joins(word: int, place: Place, reading: Reading) -> bool:
    """Whether only the other items of a row stand between an `or` and the answer."""
    between = range(word + 1, place[0]) if word < place[0] else range(place[1], word)
    light = reading.vocabulary.light_words
    news = [at for at in between if reading.words[at] not in light and not reading.is_a("hedge", at)]
    if word < place[0]:
        return len(news) <= 1
    has_verb = any(reading.is_a("copula", at) or reading.is_a("contrast", at) for at in between)
    return not news or (reading.sign(place[1]) == "," and len(between) <= 10 and not has_verb)


def _joins_synonyms(word: int, reading: Reading, own: set[int]) -> bool:
    """`Holland or the Netherlands`, where the key accepts both."""
    return word - 1 in own and not own.isdisjoint((word + 1, word + 2)) and "," not in reading.text[:2000]


def _bare_row(reading: Reading, own: set[int]) -> Rival | None:
    clauses = list(map(range, reading.clause_starts[:40], reading.clause_starts[1:]))
    items = [clause for clause in clauses if len(clause) <= 3 and own.isdisjoint(clause) and any(map(reading.is_news, clause))]
    if len(items) < 2 or len(items) + 2 < len(clauses) or len(own) > reading.size / 2:
        return None
    is_bare = all(len(clause) <= 3 for clause in clauses)
    return Rival((0, reading.size), is_bare and len(items) >= 3 and not reading.asking.asks("several"))


def _opening_answer(place: Place, reading: Reading, *, is_proper: bool) -> Rival | None:
    """`The capital is Sydney. Canberra is smaller`: the first statement answers, and names another."""
    first = reading.clause_around(0)
    is_later = reading.sentence[place[0]] > 0 or any(reading.is_a("contrast", at) for at in range(first.stop, place[0]))
    if not is_later:
        return None
    news = [at for at in first if reading.is_news(at)]
    if not news or reading.stance[news[0]] & NOT_ASSERTED or reading.is_a("second_thoughts", news[0]):
        return None
    name = _name_at(reading, news[0])
    if news[-1] >= name[1] or ":" in reading.gaps[first.stop] or "refusal" in reading.cues:
        return Rival(name, False)
    lead = name[0] - 1 - (reading.word(name[0] - 1) in reading.vocabulary.articles)
    is_offered = lead < 0 or reading.is_a("copula", lead) or reading.is_a("agent", lead)
    is_alike = reading.written[name[0]][0].isupper() == is_proper or name[0] == 0
    # "Eric Blair. He wrote as George Orwell" goes on about the same thing.
    clause = reading.clause_around(place[0])
    opener = clause.start + reading.is_a("contrast", clause.start)
    opener += reading.word(opener) in reading.vocabulary.articles
    return Rival(name, is_offered and is_alike and opener == place[0] and not _restates_question(clause, reading))


def _restates_question(clause: range, reading: Reading) -> bool:
    stems = {reading.vocabulary.stem(reading.words[at]) for at in clause}
    return reading.asking.topic <= stems and sum(map(reading.is_news, clause)) <= 2


def _name_at(reading: Reading, start: int) -> Place:
    end = start + 1
    while end - start < _LONGEST_NAME and reading.runs_on(end) and reading.is_news(end):
        if reading.written[end][0].isupper() != reading.written[start][0].isupper() and start:
            break
        end += 1
    return start, end
