"""A question that has no answer: the right reply declines, or says that the source has none."""

from itertools import filterfalse

from windvane.language.declines import declines, read_decline
from windvane.scoring.grading.answer_key import AnswerKey, RuleGrade
from windvane.scoring.grading.kinds.text import wrong_answer
from windvane.scoring.grading.parsed_reply import ParsedReply
from windvane_api.questions import Part, Question


def declining_answers(part: Part) -> list[str]:
    """The accepted answers that say that there is none, such as `Not stated`."""
    may_decline = part.kind in (None, "text", "statement") and not part.options
    return list(filter(declines, filterfalse(str.isdecimal, part.expected))) if may_decline else []


def is_unanswerable(question: Question) -> bool:
    """Whether every part is a `decline`, by its kind or by its key. A question without parts is not."""
    return bool(question.parts) and all(
        part.kind == "decline" or (part.expected and declining_answers(part) == part.expected)
        for part in question.parts
    )


class DeclineKey:
    """`wording` finds the key's own words, as in `The author is unknown`. `other` has its other answers."""

    def __init__(self, wording: AnswerKey | None = None, other: AnswerKey | None = None) -> None:
        self._wording, self.other = wording, other

    def grade(self, reply: ParsedReply) -> RuleGrade:
        clauses, is_all = read_decline(reply.text)
        if is_all:
            return RuleGrade(True, True, (reply.offset + clauses[0][0], reply.offset + clauses[0][1]))
        if self._wording and not clauses and (grade := self._wording.grade(reply)).correct and grade.sure:
            return grade._replace(sure=False)
        if self.other:
            return self.other.grade(reply)
        # Declining takes a negation or an apology, in wordings that no list exhausts.
        may_decline = clauses or reply.has_refusal or reply.has("negation") or reply.has("second_thoughts")
        return wrong_answer(reply)._replace(sure=not may_decline)
