"""Markup and typographic characters made plain. The length stays the same, so spans still fit."""

import re
from collections.abc import Callable
from functools import partial

BOX_OPEN, BOX_CLOSE = "⟦", "⟧"

_FILLER = "\u034f"  # A combining mark with no shape: it pads a word without splitting it.
_PLAIN = str.maketrans(
    dict.fromkeys("\xa0\u2002\u2003\u2007\u2009\u200a\u202f\u200b\ufeff\t", " ")
    | dict.fromkeys("−‐‑‒–﹣－", "-")
    | dict.fromkeys("’‘ʼʻ´′", "'")
    | dict.fromkeys("“”„«»「」『』《》", '"')
    | {"⁄": "/", "∶": ":", "\xad": _FILLER, "∆": "Δ", "º": "°", "\u2028": "\n"}
    | dict(zip("。、،؛؟٫٬٪٠١٢٣٤٥٦٧٨٩", ";,,;?.,%0123456789", strict=True))
    | {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # Full-width forms
)
_LATEX_SYMBOLS = {
    "times": "×", "cdot": "×", "div": "÷", "approx": "≈", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥",
    "geq": "≥", "lt": "<", "gt": ">", "neq": "≠", "ne": "≠", "chi": "χ", "Delta": "Δ", "alpha": "α",
    "beta": "β", "mu": "μ", "pi": "π", "sqrt": "√", "circ": "°", "degree": "°", "euro": "€", "pounds": "£",
}  # fmt: skip
BRACED = r"(?>(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,80}\}){0,80}\}){0,200})"

_Rewrite = str | Callable[[re.Match[str]], str]


def _boxed(match: re.Match[str]) -> str:
    return f"{BOX_OPEN}{match[1]}{BOX_CLOSE}".rjust(match.end(1) + 1 - match.start())


def _fraction(match: re.Match[str]) -> str:
    whole, sign, above, below = match[1], match[2], match[3] or match[5], match[4] or match[6]
    return f"{whole} {above}/{below}" if whole else f"{sign}{above}/{below}"


def _escaped(match: re.Match[str]) -> str:
    character = chr(int(match[1], 16))
    return character.ljust(6, _FILLER) if character.isalpha() else character.translate(_PLAIN)


# Each rule: a string without which it cannot apply, its pattern, and what stands in the match's place.
_RULES: list[tuple[str, str, _Rewrite]] = [
    ("<<", r"<<[^<>\n]{1,120}>>", ""),  # A calculator's note
    ("<", r"(?s)<answer>([^<]{1,400})</answer>", _boxed),
    ("<", r"</?(?:b|strong)>", "**"),
    ("<", r"<sup>(-?\d{1,3})</sup>", r"^\1"),
    ("<", r"<br ?/?>|</(?:li|p|tr|div|h\d)>", "\n"),
    ("<", r"</?t[dh]>", "|"),
    ("<", r"</?(?:i|em|u|p|li|ul|ol|tr|table|thead|tbody|div|span|code|h\d)>", ""),
    ("[", r"(?<=[\w.,\]])\[\^?\d{1,3}\^?\]|(?<=[a-z] )\[\d{1,2}\](?=[.,])", ""),  # A citation
    ("://", r"https?://[^\s)\]]{1,300}", lambda match: match[0] if match.start() == 0 else ""),
    ("####", r"(?m)^#### ?([-$]{0,2}\d[\d.,/]{0,30})$", rf"{BOX_OPEN}\1{BOX_CLOSE}"),
    ("__", r"(?<!_)__(?!_)", "**"),
    ("~~", r"~~[^~\n]{1,200}~~", ""),  # Struck out
    ("$", r"(?<![\\\d])\$\$?(?![\s$])([^$\n]{1,200})(?<![\s\\(])\$\$?(?!\d)", r" \1"),
    ("$$", r"\$\$", ""),
    ("\\", r"\\u((?![dD][89a-fA-F])[0-9a-fA-F]{4})", _escaped),
    ("\\", rf"\\(?:boxed|fbox) ?\{{({BRACED})\}}", _boxed),
    ("\\", r"\\(?:textbf|mathbf)\{([^{}]{1,200})\}", r"**\1**"),
    ("\\", r"(\d{0,9})(-?)\\[dt]?frac ?(?:\{([^{}]{1,40})\} ?\{([^{}]{1,40})\}|(\d)(\d))", _fraction),
    ("{,}", r"(?<![\d,])\d{1,3}(?:\{,\}\d{1,9}){1,9}(?:\.\d+)?", lambda match: match[0].replace("{,}", ",")),
    ("\\", r"(?<!\d)\d{1,3}(?:(?:\\,|,\\!)\d{3}){1,9}", lambda match: re.sub(r"\D", "", match[0])),
    ("\\", r"\\(?:text|mathrm)\{([^{}]{1,80})\}(\^\{?\d\}?)?", r" \1\2"),
    ("\\", r"\^?\{?\\(chi|circ)\}?(\^\{?2\}?)?", lambda match: _LATEX_SYMBOLS[match[1]] + (match[2] or "")),
    ("\\n", r"\\n(?!eq?\b)", "\n"),
    ("\\", r"\\([a-zA-Z]{2,20}|[,;! ()\[\]])|\\", lambda match: _LATEX_SYMBOLS.get(match[1], "")),
    ("^", r"([^\W\d_]{1,4})\^\{?([23])\}?(?!\d)", lambda match: match[1] + "²³"[int(match[2]) - 2]),
]
_ANY_TRIGGER = re.compile(r"[<\[$\\^]|://|####|__|~~|\{,")
_MATH = re.compile(r"\\(?:[a-z]+\{|[dt]?frac|times|cdot|[,!])|\{,\}|\^\{|<sup>")


def normalize_markup(text: str) -> str:
    """`$\\boxed{\\frac{3}{4}}$` becomes `⟦3/4⟧`, padded with spaces."""
    if not text.isascii():
        text = text.translate(_PLAIN)
    if _ANY_TRIGGER.search(text):
        for trigger, pattern, rewrite in _RULES:
            if trigger in text:
                text = re.sub(pattern, partial(_padded, rewrite), text)
    return text


def normalize_math(text: str) -> str:
    """The same, but only for text with a formula. Elsewhere a link or a backslash may be what is said."""
    if _MATH.search(text):
        return normalize_markup(text)
    return text if text.isascii() else text.translate(_PLAIN)


def _padded(rewrite: _Rewrite, match: re.Match[str]) -> str:
    return (rewrite(match) if callable(rewrite) else match.expand(rewrite)).ljust(len(match[0]))
