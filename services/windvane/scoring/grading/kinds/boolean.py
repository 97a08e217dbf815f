"""Yes or no, said outright or by repeating the question as a statement."""

from itertools import pairwise

from windvane.language.tokenizer import words_of
from windvane.language.vocabulary import Vocabulary, vocabulary_for
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.final_answer import Mention, grade_mentions
from windvane.scoring.grading.parsed_reply import ASKED, DENIED, HEDGED, ParsedReply

_YES_OR_NO = {True: "yes", False: "no"}
_SHORTHAND = {"1": True, "y": True, "t": True, "0": False, "n": False, "f": False}


def parse_boolean_key(text: str, vocabulary: Vocabulary, *, alone: bool) -> bool | None:
    """What an accepted answer says, in its language or English. If `alone`, only a plain yes or no."""
    words = words_of(text, vocabulary.word)
    for known in (vocabulary, vocabulary_for("en")):
        meanings = known.yes_or_no.at(words, 0)[1]
        if meanings and (not alone or (len(words) == 1 and words[0] in known.lists["plain_verdict"])):
            return meanings[0]
    return None if alone else _SHORTHAND.get(" ".join(words))


class BooleanKey:
    def __init__(self, expected: bool) -> None:
        self._expected = expected

    def grade(self, reply: ParsedReply) -> RuleGrade:
        if reply.size == 1 and (reply.has("bare_yes") or reply.has("bare_no")):
            says_yes = reply.has("bare_yes")
            return RuleGrade(says_yes == self._expected, True, reply.char_span(0, 1), _YES_OR_NO[says_yes])
        mentions = self._mentions(reply)
        plain = [mention for mention in mentions if reply.is_a("plain_verdict", mention.end - 1)]
        return grade_mentions(plain or mentions, reply) if mentions else self._restated(reply)

    def _mentions(self, reply: ParsedReply) -> list[Mention]:
        table = reply.vocabulary.yes_or_no
        mentions: list[Mention] = []
        end = 0
        for at, word in enumerate(reply.words):
            if at < end or word not in table.first_words:
                continue
            end, meanings = table.at(reply.words, at)
            if end > at + 1 and not reply.continues(at + 1):  # "Certainly. Not all..."
                end, meanings = at + 1, table.at([word], 0)[1]
            if not meanings or not _is_verdict(reply, at, end):
                continue
            says_yes = meanings[0]
            if reply.stance[at] & DENIED:  # "Not true", "I don't think that's right"
                says_yes = not says_yes
                reply.stance[at] &= ~DENIED
            # To "Isn't it...?", people say yes and no to mean either.
            sure = not reply.question.is_negated
            sure = sure and (reply.is_a("plain_verdict", at) or reply.sentence[at] == 0)
            mentions.append(Mention(at, end, _YES_OR_NO[says_yes], says_yes == self._expected, sure))
        return mentions

    def _restated(self, reply: ParsedReply) -> RuleGrade:
        """`Penguins cannot fly` and `They can't` say no. So, less plainly, does `A whale is a mammal`."""
        topic = reply.question.topic
        clauses = [range(start, end) for start, end in pairwise(reply.clause_starts)]
        clauses = [clause for clause in clauses if _may_answer(clause, reply)]
        if not clauses:
            return RuleGrade(False, reply.has_refusal or not reply.size)
        main = [clause for clause in clauses if not reply.is_a("subordinating", clause.start)]
        clause = max(main or clauses, key=lambda words: len(topic & reply.stems_in(words)))
        negations = sum(start in clause for start, _ in reply.cues.get("negation", ()))
        says_other = reply.has_novel_word(clause) and not topic <= reply.stems_in(clause)
        says_yes = negations % 2 == 0 and not says_other
        span = reply.char_span(clause.start, clause.stop)
        return RuleGrade(says_yes == self._expected, False, span, _YES_OR_NO[says_yes])


def _is_verdict(reply: ParsedReply, start: int, end: int) -> bool:
    """Not the `no` of `no expert`, nor the `wrong` of `I may be wrong`."""
    ends_phrase = not reply.continues(end) or reply.starts_clause(end)
    if not reply.is_a("plain_verdict", start):
        clause = reply.clause_around(start)
        is_about_writer = reply.has("writer", range(max(clause.start, start - 3), start))
        rest = range(end, clause.stop)
        if reply.is_a("pronoun", end) and not reply.has_novel_word(rest):  # "Of course it is."
            ends_phrase = not reply.has("negation", rest)
        is_opening = not reply.has_novel_word(range(clause.start, start))
        return ends_phrase and is_opening and not is_about_writer
    if ends_phrase:
        # "Symphony No. 5" gives no verdict, but "No. 51 is 3 × 17" does.
        is_numbering = reply.punctuation(end) == "." and reply.word(end).isdecimal()
        return not is_numbering or (reply.starts_clause(start) and not reply.echoes_question(start))
    if reply.is_a("stop_word", start):  # The Spanish for "if" is `sí` without its accent.
        return reply.written[start].endswith("í")
    if reply.is_any(("or", "and", "subordinating"), end):
        return True
    if reply.is_a("negation", start):  # "No it isn't"
        return reply.starts_clause(start) and reply.is_any(("pronoun", "writer"), end)
    return reply.starts_clause(start) or reply.is_a("function_word", end)


def _may_answer(clause: range, reply: ParsedReply) -> bool:
    """Whether a clause is about the question's subject, or is as short as `It is`."""
    refusals = reply.cues.get("refusal", ())[:20]
    if reply.stance[clause[-1]] & (ASKED | HEDGED) or any(start in clause for start, _ in refusals):
        return False
    if not reply.question.topic.isdisjoint(reply.stems_in(clause)):
        return True
    has_verb = any(reply.has(role, clause) for role in ("copula", "auxiliary", "opinion"))
    is_denial = len(clause) > 1 and reply.is_a("negation", clause[-1])  # "Most likely not."
    is_talk = reply.has("second_thoughts", clause) and not is_denial
    return (has_verb or is_denial) and not is_talk and not reply.has_novel_word(clause)
