"""Signs that a reply which has the right words means another answer, or makes multiple guesses."""

from itertools import pairwise
from typing import NamedTuple

from windvane.language.tokenized_text import WordSpan
from windvane.scoring.grading.parsed_reply import BOLD, BOXED, BRACKETED, HEDGED, NOT_ASSERTED, ParsedReply

_LONGEST_NAME = 5  # In words.
_SHORT_REPLY = 30  # In words.
_LONGEST_ITEM = 3
_MOST_SPANS = 20


class Competitor(NamedTuple):
    span: WordSpan
    wins: bool  # Otherwise it only casts doubt.


def find_competitor(spans: list[WordSpan], reply: ParsedReply, *, is_proper: bool) -> Competitor | None:
    """`spans` are where the reply asserts an accepted answer, and `is_proper` says that it is a name."""
    own = {at for span in spans for at in range(*span)}
    corrections = reply.corrections
    later = [cue for cue in corrections if cue[0] >= spans[-1][0]]
    if later:
        return _replacement(later[-1], later[0][1], reply, is_proper=is_proper)
    if reply.multi_part:
        return None
    corrected = corrections[-1][0] if corrections else 0
    spans = [span for span in spans if span[0] >= corrected]
    boxed = max(_runs(reply, BOXED), default=None)
    stressed = boxed or _announced(reply, own, corrected) or _bold(reply, own)
    if stressed:
        return Competitor(stressed, wins=True) if own.isdisjoint(range(*stressed)) else None
    guesses = [_multiple_guesses(span, reply, own) for span in spans[:_MOST_SPANS]]
    if all(guesses):
        return guesses[0]
    opening = None if corrections else _opening_answer(spans[0], reply, is_proper=is_proper)
    return _closing_answer(spans[-1], reply, is_proper=is_proper) or opening


def _replacement(cue: WordSpan, start: int, reply: ParsedReply, *, is_proper: bool) -> Competitor:
    """What a correction puts in the answer's place. After a mere `actually`, it must look like an answer."""
    is_outright = cue in reply.cues.get("correction", ())
    for at in range(start, min(cue[1] + 40, reply.size)):
        if not reply.is_novel_word(at) or not reply.is_asserted(at):
            continue
        if is_proper and reply.written[at][0].islower() and not reply.text.islower():
            continue
        name, clause = _name_at(reply, at), reply.clause_around(at)
        says_more = reply.has_novel_word(range(name[1], clause.stop))
        if is_outright or (_is_offered(at, reply, max(cue[1], clause.start)) and not says_more):
            return Competitor(name, wins=True)
    return Competitor(cue, wins=is_outright)


def _announced(reply: ParsedReply, own: set[int], earliest: int) -> WordSpan | None:
    """The few words that follow "the answer is"."""
    for cue in reply.announcements[:_MOST_SPANS]:
        ahead = range(cue, min(cue + 6, reply.size))
        at = next((at for at in ahead if at in own or reply.is_novel_word(at)), None)
        if at is None or cue < earliest or reply.stance[at] & (NOT_ASSERTED | HEDGED):
            continue
        if not reply.has("copula", range(cue - 1, at)) and ":" not in "".join(reply.gaps[cue : at + 1]):
            continue
        sentence, clause = reply.sentence_around(at), reply.clause_around(at)
        if reply.has("or", range(at, sentence.stop)):
            return None
        if clause.stop - at <= _LONGEST_NAME:
            is_glossed = clause.stop in own and clause.stop in sentence  # Ottawa, Ontario
            return at, clause.stop + (is_glossed and reply.clause_around(clause.stop).stop - clause.stop < 3)
    return None


def _bold(reply: ParsedReply, own: set[int]) -> WordSpan | None:
    """The one thing in bold, other than headings and the question's own words, if it is not the answer."""
    runs = [
        (start, end)
        for start, end in _runs(reply, BOLD)
        if ":" not in reply.gaps[end] and reply.is_asserted(start)
        if not own.isdisjoint(range(start, end)) or _has_novel_name(range(start, end), reply)
    ]
    if len(runs) != 1 or not own.isdisjoint(range(*runs[0])):
        return None
    # "Mercury, which is also the **smallest**" has answered before it stresses anything.
    return runs[0] if runs[0][0] < min(own) or _is_offered(runs[0][0], reply, 0) else None


def _runs(reply: ParsedReply, mark: int) -> list[WordSpan]:
    runs: list[WordSpan] = []
    if max(reply.stance) < mark:
        return runs
    for at in [at for at, stance in enumerate(reply.stance) if stance & mark]:
        continues = runs and runs[-1][1] == at and "**" not in reply.gaps[at]
        runs.append((runs.pop()[0] if continues else at, at + 1))
    return runs


def _opening_answer(span: WordSpan, reply: ParsedReply, *, is_proper: bool) -> Competitor | None:
    """`The capital is Sydney. Canberra is smaller`: the first statement answers, and names another."""
    first = reply.clause_around(0)
    if span[0] < first.stop or reply.question.asks("several") or ":" in reply.gaps[first.stop]:
        return None
    novel = [at for at in first if reply.is_novel_word(at) and not reply.words[at].isdecimal()]
    if not novel or not reply.is_asserted(novel[0]) or reply.has_refusal:
        return None
    name = _name_at(reply, novel[0])
    is_alike = reply.is_capital(name[1] - 1) == is_proper or name == (0, 1)
    if novel[-1] >= name[1] or not is_alike or not _is_offered(name[0], reply, 0):
        return None
    # "Eric Blair. He wrote as George Orwell" goes on about the same thing.
    clause = reply.clause_around(span[0])
    lead_in = range(clause.start, span[0])
    is_subject = not reply.has_novel_word(lead_in) and not reply.has("pronoun", lead_in)
    is_joined = reply.has("joints", clause) or reply.is_a("contrast", clause.start)
    is_apart = reply.sentence[span[0]] > 0 or (is_joined and reply.continues(span[1]))
    is_restatement = reply.question.topic <= reply.stems_in(clause) and len(reply.novel_words(clause)) <= 2
    return Competitor(name, wins=is_subject and is_apart and not is_restatement)


def _closing_answer(span: WordSpan, reply: ParsedReply, *, is_proper: bool) -> Competitor | None:
    """`Some credit Leonardo, but it was Raphael`: a later clause says no more than that it is another."""
    first = reply.clause[span[1] - 1] + 1
    for start, end in pairwise(reply.clause_starts[first : first + 5]):
        novel = [at for at in range(start, min(end, start + 20)) if reply.is_novel_word(at)]
        if not novel or novel[0] == start or reply.stance[novel[0]] & (NOT_ASSERTED | BRACKETED):
            continue
        name = _name_at(reply, novel[0])
        is_alike = reply.is_capital(name[0]) == is_proper and reply.words[name[0]].isalpha()
        if is_alike and name[1] == end and reply.has("copula", range(start, name[0])):
            is_contrast = reply.is_a("contrast", start) and _is_offered(name[0], reply, 0)
            if is_contrast or is_proper:
                return Competitor(name, wins=is_contrast and is_proper)
    return None


def _is_offered(at: int, reply: ParsedReply, opening: int) -> bool:
    """Whether a word stands where answers do: at the opening, or after `is` or `by`."""
    lead = at - 1 - reply.is_a("article", at - 1)
    lead -= reply.is_a("filler", lead) and not reply.is_a("copula", lead)
    return lead < opening or reply.is_any(("copula", "agent"), lead)


def _name_at(reply: ParsedReply, start: int) -> WordSpan:
    end, is_capital = start + 1, reply.is_capital(start)
    while end - start < _LONGEST_NAME and reply.continues(end) and reply.is_novel_word(end):
        if start and reply.is_capital(end) != is_capital:
            break
        end += 1
    return start, end


def _multiple_guesses(span: WordSpan, reply: ParsedReply, own: set[int]) -> Competitor | None:
    """`It could be oxygen, nitrogen or argon`. `own` are the words of accepted answers."""
    sentence = reply.sentence_around(span[0])
    whole = sentence.start, sentence.stop
    is_hedged = bool(reply.stance[span[0]] & HEDGED)
    if is_hedged and len(reply.cues.get("hedge", ())) > 1:
        return Competitor(whole, wins=reply.size < _SHORT_REPLY)
    joint = _alternative(span, reply, own)
    if joint is None:
        return _bare_list(span, reply, own)
    if is_hedged or reply.has("hedge", range(joint, joint + 4)):
        return Competitor(whole, wins=True)
    commas = sum("," in reply.gaps[at] for at in sentence[1:])
    is_gloss = reply.has("naming", sentence) or (reply.punctuation(joint).endswith(("(", ",")) and commas < 2)
    novel = sum(at not in own and reply.is_novel_word(at) for at in sentence)
    is_all_there_is = novel <= 2 * (commas + 1) and len(sentence) + 8 >= reply.size
    return Competitor(whole, wins=is_all_there_is and not is_gloss)


def _alternative(span: WordSpan, reply: ParsedReply, own: set[int]) -> int | None:
    """The `or` or the slash that sets something else beside the answer."""
    sentence = reply.sentence_around(span[0])
    around = range(sentence.start, min(sentence.stop + 1, reply.size))
    for at in around if reply.has("or", around) else ():
        if not reply.is_a("or", at) or at in own or not _is_in_list(at, span, reply):
            continue
        is_quoted = reply.echoes_question(at)
        both_accepted = at - 1 in own and not own.isdisjoint((at + 1, at + 2))  # Holland or the Netherlands
        if not both_accepted and not (is_quoted and reply.is_novel_word(span[0])):
            return at
    for at, other in ((span[0], span[0] - 1), (span[1], span[1])):
        if 0 < at < reply.size and reply.punctuation(at) == "/" and other not in own:
            return at
    return None


def _is_in_list(joint: int, span: WordSpan, reply: ParsedReply) -> bool:
    """Whether only the other items of a list stand between an `or` and the answer."""
    between = range(joint + 1, span[0]) if joint < span[0] else range(span[1], joint)
    words = _count_words(between, reply)
    if joint < span[0]:
        return words <= 1 and reply.sentence[joint] == reply.sentence[span[0]]
    is_broken = reply.has("copula", between) or reply.has("contrast", between)
    return not words or (reply.punctuation(span[1]) == "," and len(between) <= 10 and not is_broken)


def _bare_list(span: WordSpan, reply: ParsedReply, own: set[int]) -> Competitor | None:
    """`Oxygen, nitrogen, argon`, where one was asked for. `Austin, Texas, USA` is one place."""
    if reply.size > _SHORT_REPLY or reply.corrections:
        return None
    sentence = reply.sentence_around(span[0])  # A doubt in a later one is about something else.
    has_hedge = any(start < sentence.stop for start, _ in reply.cues.get("hedge", ()))
    is_hedged = has_hedge or bool(reply.stance[span[0]] & HEDGED)
    clauses = reply.items()
    if (
        len(clauses) == 1
        or sum(_count_words(clause, reply) > _LONGEST_ITEM for clause in clauses) > is_hedged
    ):
        return None
    others = [
        clause
        for clause in clauses
        if len(reply.novel_words(clause)) == _count_words(clause, reply) <= _LONGEST_ITEM
        and own.isdisjoint(clause)
        and (not clause.start or not (reply.has("copula", clause) or reply.has("pronoun", clause)))
        and not reply.stance[clause[-1]] & (NOT_ASSERTED | (0 if is_hedged else BRACKETED))
        and _has_novel_name(clause, reply)
    ]
    if not others:
        return None
    if len(others) == 1 and not is_hedged:  # "Raphael and Leonardo" may be one answer too many.
        return Competitor((0, reply.size), wins=False) if reply.has("and") else None
    may_be_address = len(others) == 2 and reply.written[span[0]].istitle() and reply.sentence[-1] == 0
    may_be_one_answer = may_be_address or reply.question.asks("several")
    return Competitor((0, reply.size), wins=is_hedged or not may_be_one_answer)


def _has_novel_name(words: range, reply: ParsedReply) -> bool:
    return any(reply.words[at].isalpha() for at in reply.novel_words(words))


def _count_words(words: range, reply: ParsedReply) -> int:
    return sum(not reply.is_a("non_answer", at) for at in words)
