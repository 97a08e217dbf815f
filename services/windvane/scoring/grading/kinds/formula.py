"""Mathematics, plain or LaTeX: right in any form that is equal to the key."""

import re
from decimal import Decimal

from windvane.language.markup import normalize_markup
from windvane.language.tokenized_text import Span
from windvane.scoring.grading.answer_key import AnswerKey, RuleGrade
from windvane.scoring.grading.final_answer import Mention, grade_mentions
from windvane.scoring.grading.formulas.algebra import are_equal, value_of
from windvane.scoring.grading.formulas.notation import FUNCTION, find_formulas, to_latex
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import BOXED, ParsedReply

_MOST_FORMULAS = 8  # Of more, the first and the last ones are compared.
_STAND_IN = "ξ"  # A formula is read as one word of this letter.
# `B-52`, `AC/DC` and `C++` are names.
_SIGNS = re.compile(
    r"\\[a-z{]|[\w)][\^²³]|[a-z].*[<>≤≥=]|[<>≤≥=].*[a-z]|^[(\[{].*\d.*[)\]}]$(?<!^\(\d\))|\d[xyz]\b|^-[a-z]$"
    r"|(?=.*\b\d*[a-z]{1,2}\b).*[\da-z)](?: ?[+*] ?| - )[\da-z(]|\b[xyzn][-/]\d|\d[-/][xyzn]\b|\)\("
)
_SEVERAL = re.compile(r"\\pm|^\\?\{|^[^(\[]*,")
_SYMBOL = re.compile(r"(?:[a-z]|\\[a-z]+) *")  # The rest may be in words: "x squared", "two pi".
_LINK = re.compile(r"[\s$,}]*(?:,|\band\b|\bor\b)[\s$]*(?:\\boxed\{)?")


def parse_formula_key(text: str, *, alone: bool) -> str | None:
    """An accepted answer as LaTeX. If `alone`, it has to look like mathematics."""
    text = re.sub(r"^\\boxed\{(.*)\}$|^\\\((.*)\\\)$", r"\1\2", text.strip("$ "))
    text = re.sub(",? (?:or|and) ", ", ", text)
    has_words = re.search(
        r"(?<![\\\w])(?!sin|cos|tan|log|exp|inf)[a-zA-Z]{3,}\s|:\\|[^\W\dπθ²³⁴½a-zA-Z_]", text
    )
    is_function = FUNCTION.search(text + ".") and (not text.isalpha() or text in ("pi", "π"))
    return to_latex(text) if not alone or (not has_words and (is_function or _SIGNS.search(text))) else None


class FormulaKey:
    """`in_words` grades a reply that holds no formula."""

    def __init__(
        self, accepted: list[str], tolerance: float | None, question: ParsedQuestion, in_words: AnswerKey
    ) -> None:
        self._accepted, self._tolerance, self._in_words = accepted, tolerance, in_words
        self._variables = "".join(sorted(set(re.findall(r"\\[a-zA-Z]+|([a-zA-Z])", " ".join(accepted)))))
        self._is_several = any(map(_SEVERAL.search, accepted))
        spans = find_formulas(question.source, self._variables)
        given = {_compact(to_latex(question.source[slice(*span)])) for span in spans}
        self._given = given.difference(map(_compact, accepted))

    def grade(self, reply: ParsedReply) -> RuleGrade:
        formulas, text = self._formulas(reply.source), list(reply.source)
        for start, end in formulas:
            text[start:end] = _STAND_IN * min(end - start, 40) + " " * (end - start - 40)
        masked = ParsedReply(normalize_markup("".join(text)), reply.question, 0, reply.multi_part)
        words = [at for at, word in enumerate(masked.words) if _STAND_IN in word]
        found = dict(zip(words, formulas, strict=False))
        words = [at for at in found if masked.stance[at] & BOXED] or list(found)
        words = sorted({*words[:1], *words[1 - _MOST_FORMULAS :]})
        if not words:
            grade = self._in_words.grade(reply)  # It reads no signs, and would take "two" for √2.
            is_plain = any(map(str.isalnum, self._accepted))
            return grade._replace(correct=grade.correct and is_plain, sure=False, compare=None)
        grade = grade_mentions([self._mention(at, formulas[found[at]]) for at in words], masked)
        span = next(
            (found[at] for at in words if grade.span and masked.char_span(at, at + 1)[1] > grade.span[0]),
            None,
        )
        return grade._replace(span=span and (reply.offset + span[0], reply.offset + span[1]))

    def _formulas(self, text: str) -> dict[Span, str]:
        """Where the key has several solutions, `x = 2 or x = 3` is one formula."""
        found: dict[Span, str] = {}
        for start, end in find_formulas(text, self._variables):
            latex = to_latex(re.sub(r"\\text\{ *(?:or|and) *\}", ",", text[start:end]))
            if latex is None or latex in ("a", "A", "I"):
                continue
            last = next(reversed(found), None)
            if self._is_several and last and _LINK.fullmatch(text, last[1], start):
                start, latex = last[0], f"{found.pop(last)}, {latex}"
            found[start, end] = latex
        return found

    def _mention(self, at: int, latex: str) -> Mention:
        """The task itself, as in `Expand (x + 2)^2`, is equal to its result and is no answer."""
        if _compact(latex) in self._given:
            return Mention(at, at + 1, _compact(latex), False, False, -3)
        verdicts = [are_equal(latex, key) for key in self._accepted]
        is_near = not any(verdicts) and self._is_near(latex)
        in_doubt = None in verdicts or (is_near and self._tolerance is None) or _SYMBOL.fullmatch(latex)
        sure = any(verdicts) or not in_doubt
        weight = at / 100 - 1.5 * latex.isalnum()  # Working ends in the result, and is full of plain numbers.
        return Mention(at, at + 1, _compact(latex), any(verdicts) or is_near, sure, weight)

    def _is_near(self, latex: str) -> bool:
        """A decimal is right to its last place, if it has two places or more."""
        decimal = re.fullmatch(r"(?:.*= *)?(-?\d*\.?\d+)", latex)
        step = Decimal(10) ** -len(decimal[1].partition(".")[2]) if decimal else 1
        if not decimal or (self._tolerance is None and step > Decimal("0.01")):
            return False
        values = filter(None, map(value_of, self._accepted))
        margin = step / 2 if self._tolerance is None else self._tolerance
        return any(abs(value - Decimal(decimal[1])) <= margin for value in values)


def _compact(latex: str | None) -> str:
    return re.sub(r"[\s{}]|\\left|\\right", "", latex or "")
