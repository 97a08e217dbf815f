"""A key of each kind, and pieces of text that each set some rule to work."""

from windvane_api.questions import NamedValue, Part

PARTS = [
    Part(expected=["Emily Brontë"]),
    Part(expected=["7"]),
    Part(expected=["B"], options=["Owl", "Whale", "Trout"]),
    Part(expected=["yes"]),
    Part(expected=["1969-07-20"]),
    Part(expected=["red", "green"], kind="list"),
    Part(expected=["Red is not green"], kind="statement"),
    Part(values=[NamedValue(name="CFI", expected="7"), NamedValue(name="hue", expected="red")]),
]
TOKENS = [
    "7", "7 ", "7,", "7 or ", "7 + ", "7-", "1. ", "a", "B ", "B) ", "(a) ", "a)\n", "red ", "red, ",
    "not ", "no, ", "yes ", "wait, ", "so ", "answer: ", "Emily ", "Emily Brontë ", "seven ", "July ",
    "CFI 7 ", "is wrong ", "? ", " ", "\n", ".", "*", "(", "|", "|a|\n", "$", "\\boxed{", "<think>",
    '"a":', "é", "^", "<<", "[1",
]  # fmt: skip
