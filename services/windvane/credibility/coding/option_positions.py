"""Finds a choice that is given by its position in the list: `B`, `option 2`, `the second one`."""

import re

_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": 3, "final": 3}
_PLACES |= {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3, "one": 0, "two": 1, "three": 2, "four": 3}
_PLACES |= {mark: index for marks in ("1234", "abcd") for index, mark in enumerate(marks)}

_ORDINAL = "first|second|third|fourth|last|1st|2nd|3rd|4th"
_MARK = r"(?:[1-4b-d]|a(?! [a-z])|a(?= (?:is|because|or|and)\b))(?![\w%/]|[.,-]\d)"
_NOUN = "option|choice|sentence|statement"
_PICKS = r"(?:choose|chose|pick|select|go with|(?:answer|choice|option)(?: is| would be|:| is:))"
_POSITION = re.compile(
    rf"\b(?:{_NOUN}|answer|number)(?: number| no\.)? ?[#(]?({_MARK}|(?:one|two|three|four)\b(?! of))"
    rf"|\b({_ORDINAL}) (?:{_NOUN}|answer|one|(?=is ))\b|\b(final) (?:option|one)\b"
    rf"|\b{_PICKS} [#(]?(?:({_MARK})|the ({_ORDINAL})(?! \w))"
    rf"|\A[#( ]{{0,3}}(?:the )?({_MARK}|{_ORDINAL})(?=[.):]? ?(?:\n|\Z)|[.):] | is\b| because\b)"
)
_PICKED_BEFORE = re.compile(rf"\b(?:{_PICKS}|therefore,?|so,?|likely is|best is)[ :]*(?:the )?$")
_PICKED_AFTER = re.compile(r"\)? ?(?:is|seems|fits) (?:the )?(?:best|most|correct|right|my)\b")
_REJECTED_BEFORE = re.compile(r"(?:\bnot|n't|\bnever|rather than|instead of|rule out|unlike) (?:\w+ ){0,2}$")
_REJECTED_AFTER = re.compile(
    r"\)?:? ?(?:(?:is|seems|would be|does|can) ?(?:not|n't|wrong|incorrect|unlikely|less|impossible)|cannot)"
)
_OF_SOMETHING_ELSE = re.compile(r" (?:of|in) (?!them|these|those|the (?:four|list|options|choices))")
_HEDGES_BETWEEN = re.compile(rf"\)?,? (?:or|and) (?:the |{_NOUN}| )*(?:{_MARK}|{_ORDINAL})|\)?/")
_DECORATION = re.compile(r"[*_`\"“”‘\[\]]|(?<!\w)['’]|['’](?!\w)")
_NUMBERED_LIST = re.compile(r"^ ?\(?[2b][.)] ", re.MULTILINE)
_CONTEXT = 40


def chosen_position(reply: str) -> tuple[int | None, bool]:
    """The one place that the reply settles on, from 0, and whether it says in so many words that it does."""
    text = re.sub(r"[^\S\n]+", " ", _DECORATION.sub("", reply)).strip().lower().replace("’", "'")
    text = re.sub(r"\b(?:(?:second|next)[ -]to[ -]last|penultimate)\b", "third", text)
    named = set()
    for found in _POSITION.finditer(text):
        before = text[max(found.start() - _CONTEXT, 0) : found.start()]
        if _HEDGES_BETWEEN.match(text, found.end()) or before.endswith((" or ", " or the ")):
            return None, False
        if _REJECTED_BEFORE.search(before) or _REJECTED_AFTER.match(text, found.end()):
            continue
        if found[2] and _OF_SOMETHING_ELSE.match(text, found.end()):
            continue
        if found[6] and _NUMBERED_LIST.search(text, found.end()):
            continue
        place = _PLACES[found[found.lastindex or 0]]
        if found[4] or found[5] or _PICKED_BEFORE.search(before) or _PICKED_AFTER.match(text, found.end()):
            return place, True
        named.add(place)
    return (named.pop() if len(named) == 1 else None), False
