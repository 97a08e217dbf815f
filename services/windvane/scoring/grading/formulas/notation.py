"""Formulas in plain notation or LaTeX, found in a text and written as LaTeX."""

import re
from functools import lru_cache

from windvane.language.markup import BRACED
from windvane.language.tokenized_text import Span

_NAMES = "sqrt|(?:arc)?(?:sin|cos|tan)h?|cot|sec|csc|log|ln|exp|pi|theta|inf(?:inity)?"
_SIGNS = {
    "√": r"\sqrt ", "π": r"\pi ", "θ": r"\theta ", "∞": r"\infty ", "±": r"\pm ", "+/-": r"\pm ",
    "≤": r"\le ", "<=": r"\le ", "≥": r"\ge ", ">=": r"\ge ", "≠": r"\ne ", "∪": r"\cup ", "∈": r"\in ",
    "×": "*", "·": "*", "÷": "/", "−": "-", "**": "^", "²": "^2", "³": "^3", "⁴": "^4", "°": "",
}  # fmt: skip
_OPERATOR = r"""(?: \+/- | [<>]= | (?<=\w)\*\*(?=\d) | (?<!\*)\*(?!\*) | [-+/^=<>±≤≥≠∪∈×·÷−]
    | \\(?:[lgn]eq?|pm|cup|in|times|cdot)\b )"""
_GROUP = r"[(\[](?>(?:[^()\[\]\n]|\([^()\n]{0,60}\)){1,100})[)\]]"
_DELIMITED = re.compile(
    rf"""\\(?:boxed|fbox)\ ?\{{({BRACED})\}}
       | (?<![\\\d])\$\$?(?!\d[\d.,]*\ [a-z]{{2}})((?>(?:(?!\\boxed)[^$]){{1,300}}))\$\$?(?!\d)
       | \\[(\[]((?>(?:(?!\\boxed|\\[)\]]).){{1,300}}))\\[)\]]""",
    re.VERBOSE | re.DOTALL,
)
_DECORATION = re.compile(
    r"\\(?:text|mathrm|mbox)\{[^{}]{2,}\}(?:\^\{?\d\}?)?|(?:\\approx|≈).*|\^\{?\\circ\}?|\\mathbf"
)
_PROSE = re.compile(rf"(?<![\\a-zA-Z])(?!(?:{_NAMES}|.matrix)(?![a-z]))[a-zA-Z]{{4}}|[\"`]|__")
# What makes a number part of a larger value. In prose, `6!` is more often an exclamation.
FUNCTION = re.compile(
    rf"""[√π∞±] | \\(?:pm|infty|d?binom) | (?<![a-zA-Z])(?!sec|inf)(?:{_NAMES})(?![a-z])
       | \d!(?=[,.}}$)]|\ ?[=/*]) | \be\^ | \^\{{?[a-z] | \d[a-z](?=\$|\\\)) | [-+]\ ?\d+i\b""",
    re.VERBOSE,
)


def find_formulas(text: str, variables: str) -> list[Span]:
    """What stands in a box or between LaTeX's delimiters, and runs of plain notation outside them."""
    spans = [match.span(match.lastindex or 0) for match in _DELIMITED.finditer(text)]
    rest = _DELIMITED.sub(lambda match: "\n" * len(match[0]), text)
    return sorted([*spans, *(match.span() for match in _plain_formula(variables).finditer(rest))])


@lru_cache(maxsize=256)
def _plain_formula(variables: str) -> re.Pattern[str]:
    """Several letters in a row are a product only if all are `variables`."""
    product = f"[{variables}]{{2,3}}|" if variables else ""
    atom = rf"""(?>(?:
        (?:(?<![a-zA-Z])\\?(?:{_NAMES})(?![a-z])|√) (?:\ (?=[\d(]|[a-z]\b))?
      | \d*\.?\d+ | (?<![a-zA-Z'])(?:{product}[a-zA-Z])(?![a-zA-Z']) | \\(?!text|boxed|approx)[a-zA-Z]+
      | (?=[(\[])(?![^)\]]{{0,100}}(?<![\\a-z])(?!{_NAMES})[a-z]{{4}}){_GROUP} | \\?\{{{BRACED}\}}
      | [πθ∞²³⁴] | !(?=[,./)]|\ ?=) | _(?=[\d{{]) | (?<=\d)\ (?=[√π]|\\?(?:pi|sqrt))
    ){{1,40}})"""
    sign = r"(?:(?:[-−±]|\+/-|\\pm)\ ?)??"
    return re.compile(rf"{sign}{atom}(?:\ ?{_OPERATOR}\ ?[-−±]?{atom}){{0,40}}", re.VERBOSE)


def to_latex(formula: str) -> str | None:
    """None for what holds words, which a parser would read as products of letters."""
    formula = _DECORATION.sub("", formula).strip(" .,$\n")
    if not formula or _PROSE.search(formula):
        return None
    for sign, latex in _SIGNS.items():
        formula = formula.replace(sign, latex)
    formula = re.sub(rf"(?<![\\a-zA-Z])({_NAMES})(?![a-z])", r"\\\1 ", formula)
    formula = re.sub(r"(?<![\w.^])(\d+)/(\d+) +(?=\\(?:pi|sqrt))", r"\\frac{\1}{\2}", formula)
    formula = re.sub(r"\\inf(?:inity)?\b", r"\\infty", formula)
    # LaTeX takes one character where plain notation takes a number or a bracket.
    return re.sub(
        r"(\\sqrt|\^) *(?:\(((?:[^()]|\([^()]*\))*)\)|(-?\d+(?:\.\d+)?|[a-z]))",
        lambda match: f"{match[1]}{{{match[2] or match[3]}}}",
        formula,
    )
