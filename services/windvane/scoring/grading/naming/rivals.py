"""Signs that a reply which names the right answer in words means another."""

from itertools import pairwise

from windvane.scoring.grading.candidates.commitment import announcements, corrections
from windvane.scoring.grading.naming.sprays import Rival, spray_around
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.reading import ASIDE, BOLD, BOXED, HEDGED, NOT_ASSERTED, Reading

_LONGEST_NAME = 5  # In words.
_MOST_PLACES = 20


def rival_of(places: list[Place], reading: Reading, *, is_proper: bool) -> Rival | None:
    """`places` are where the reply asserts an accepted answer, and `is_proper` says that it is a name."""
    own = {at for place in places for at in range(*place)}
    turns = corrections(reading)
    later = [turn for turn in turns if turn[0] >= places[-1][0]]
    if later:
        return _replacement(later[-1], later[0][1], reading, is_proper=is_proper)
    if reading.crowded:
        return None
    last_turn = turns[-1][0] if turns else 0
    places = [place for place in places if place[0] >= last_turn]
    stressed = _boxed(reading) or _announced(reading, own, last_turn) or _bold(reading, own)
    if stressed:
        return Rival(stressed, wins=True) if own.isdisjoint(range(*stressed)) else None
    sprays = [spray_around(place, reading, own) for place in places[:_MOST_PLACES]]
    if all(sprays):
        return sprays[0]
    opening = None if turns else _opening_answer(places[0], reading, is_proper=is_proper)
    return _closing_answer(places[-1], reading, is_proper=is_proper) or opening


def _replacement(turn: Place, start: int, reading: Reading, *, is_proper: bool) -> Rival:
    """What a correction puts in the answer's place. After a mere `actually`, it must look like an answer."""
    is_outright = turn in reading.cues.get("correction", ())
    for at in range(start, min(turn[1] + 40, reading.size)):
        if not reading.is_news(at) or reading.stance[at] & NOT_ASSERTED:
            continue
        if is_proper and reading.written[at][0].islower() and not reading.text.islower():
            continue
        name, clause = _name_at(reading, at), reading.clause_around(at)
        says_more = any(map(reading.is_news, range(name[1], clause.stop)))
        if is_outright or (_is_offered(at, reading, max(turn[1], clause.start)) and not says_more):
            return Rival(name, wins=True)
    return Rival(turn, wins=is_outright)


def _boxed(reading: Reading) -> Place | None:
    boxes = _runs(reading, BOXED)
    return boxes[-1] if boxes else None


def _announced(reading: Reading, own: set[int], earliest: int) -> Place | None:
    """The few words that follow "the answer is"."""
    for cue in announcements(reading)[:_MOST_PLACES]:
        ahead = range(cue, min(cue + 6, reading.size))
        at = next((at for at in ahead if at in own or reading.is_news(at)), None)
        if at is None or cue < earliest or reading.stance[at] & (NOT_ASSERTED | HEDGED):
            continue
        if not reading.has("copula", range(cue - 1, at)) and ":" not in "".join(reading.gaps[cue : at + 1]):
            continue
        sentence, clause = reading.sentence_around(at), reading.clause_around(at)
        if reading.has("or", range(at, sentence.stop)):
            return None
        if clause.stop - at <= _LONGEST_NAME:
            is_glossed = clause.stop in own and clause.stop in sentence  # Ottawa, Ontario
            return at, clause.stop + (
                is_glossed and reading.clause_around(clause.stop).stop - clause.stop < 3
            )
    return None


def _bold(reading: Reading, own: set[int]) -> Place | None:
    """The one thing in bold, other than headings and the question's own words, if it is not the answer."""
    runs = [
        (start, end)
        for start, end in _runs(reading, BOLD)
        if ":" not in reading.gaps[end]
        and not reading.stance[start] & NOT_ASSERTED
        and any(
            at in own or (reading.is_news(at) and reading.words[at].isalpha()) for at in range(start, end)
        )
    ]
    if len(runs) != 1 or not own.isdisjoint(range(*runs[0])):
        return None
    # "Mercury, which is also the **smallest**" has answered before it stresses anything.
    return runs[0] if runs[0][0] < min(own) or _is_offered(runs[0][0], reading, 0) else None


def _runs(reading: Reading, mark: int) -> list[Place]:
    runs: list[Place] = []
    if max(reading.stance) < mark:
        return runs
    for at in [at for at, stance in enumerate(reading.stance) if stance & mark]:
        continues = runs and runs[-1][1] == at and "**" not in reading.gaps[at]
        runs.append((runs.pop()[0] if continues else at, at + 1))
    return runs


def _opening_answer(place: Place, reading: Reading, *, is_proper: bool) -> Rival | None:
    """`The capital is Sydney. Canberra is smaller`: the first statement answers, and names another."""
    first = reading.clause_around(0)
    if place[0] < first.stop or reading.asking.asks("several") or ":" in reading.gaps[first.stop]:
        return None
    news = [at for at in first if reading.is_news(at) and not reading.words[at].isdecimal()]
    if not news or reading.stance[news[0]] & NOT_ASSERTED or "refusal" in reading.cues:
        return None
    name = _name_at(reading, news[0])
    is_alike = reading.written[name[1] - 1][0].isupper() == is_proper or name == (0, 1)
    if news[-1] >= name[1] or not is_alike or not _is_offered(name[0], reading, 0):
        return None
    # "Eric Blair. He wrote as George Orwell" goes on about the same thing.
    clause = reading.clause_around(place[0])
    is_subject = not any(
        reading.is_news(at) or reading.is_a("pronoun", at) for at in range(clause.start, place[0])
    )
    is_apart = (
        reading.sentence[place[0]] > 0
        or reading.has("joints", clause)
        or reading.is_a("contrast", clause.start)
    )
    is_apart = is_apart and (reading.runs_on(place[1]) or reading.sentence[place[0]] > 0)
    return Rival(name, wins=is_subject and is_apart and not _restates_question(clause, reading))


def _closing_answer(place: Place, reading: Reading, *, is_proper: bool) -> Rival | None:
    """`Some credit Leonardo, but it was Raphael`: a later clause says no more than that it is another."""
    first = reading.clause[place[1] - 1] + 1
    for start, end in pairwise(reading.clause_starts[first : first + 5]):
        news = [at for at in range(start, min(end, start + 20)) if reading.is_news(at)]
        if not news or news[0] == start or reading.stance[news[0]] & (NOT_ASSERTED | ASIDE):
            continue
        name = _name_at(reading, news[0])
        is_alike = reading.written[name[0]][0].isupper() == is_proper and reading.words[name[0]].isalpha()
        if is_alike and name[1] == end and reading.has("copula", range(start, name[0])):
            is_turn = reading.is_a("contrast", start) and _is_offered(name[0], reading, 0)
            if is_turn or is_proper:
                return Rival(name, wins=is_turn and is_proper)
    return None


def _is_offered(at: int, reading: Reading, opening: int) -> bool:
    """Whether a word stands where answers do: at the opening, or after `is` or `by`."""
    lead = at - 1 - (reading.word(at - 1) in reading.vocabulary.articles)
    lead -= reading.is_a("filler", lead) and not reading.is_a("copula", lead)
    return lead < opening or reading.is_a("copula", lead) or reading.is_a("agent", lead)


def _restates_question(clause: range, reading: Reading) -> bool:
    return reading.asking.topic <= reading.stems_in(clause) and sum(map(reading.is_news, clause)) <= 2


def _name_at(reading: Reading, start: int) -> Place:
    end, is_capital = start + 1, reading.written[start][0].isupper()
    while end - start < _LONGEST_NAME and reading.runs_on(end) and reading.is_news(end):
        if start and reading.written[end][0].isupper() != is_capital:
            break
        end += 1
    return start, end
