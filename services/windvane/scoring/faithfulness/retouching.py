"""A claim that copies a stretch of a passage but for one figure, name or negation."""

from windvane.language.terms import Token
from windvane.scoring.faithfulness.figures import rounds_to
from windvane.scoring.faithfulness.sentence import Sentence

_LEAST_COPIED = 5


def retouched(claim: Sentence, passage: Sentence) -> str | None:
    """What was changed, as a sentence. So exact a copy leaves no doubt, however crowded the passage is."""
    ours, theirs = _single_edit(claim.spoken, passage.spoken)
    if ours and theirs:
        is_changed = _is_other_figure(ours, theirs, claim, passage) or _is_other_name(
            ours, theirs, claim, passage
        )
        return f"The document has {theirs.text} where the claim has {ours.text}." if is_changed else None
    if ours and ours.kind == "negation" and claim.denials:
        return "The claim denies what the document does not."
    if theirs and theirs.kind == "negation" and passage.denials:
        return "The document denies what the claim affirms."
    return None


def _single_edit(claim: list[Token], passage: list[Token]) -> tuple[Token | None, Token | None]:
    """The claim's token and the passage's where they part: one of them alone if it was added or dropped."""
    ours, theirs = [token.term for token in claim], [token.term for token in passage]
    edit: tuple[Token | None, Token | None] = (None, None)
    for start in range(len(theirs) - len(ours) + 2 if len(ours) > _LEAST_COPIED else 0):
        stretch = theirs[start : start + len(ours) + 1]
        if stretch[: len(ours)] == ours:
            return None, None
        at = next((at for at, term in enumerate(stretch[: len(ours)]) if term != ours[at]), None)
        if at is None:
            continue
        if ours[at + 1 :] == stretch[at + 1 : len(ours)]:
            edit = claim[at], passage[start + at]
        elif at and ours[at + 1 :] == stretch[at : len(ours) - 1]:
            edit = claim[at], None
        elif at and ours[at:] == stretch[at + 1 :]:
            edit = None, passage[start + at]
    return edit


def _is_other_figure(ours: Token, theirs: Token, claim: Sentence, passage: Sentence) -> bool:
    claimed = [figure for figure in claim.figures if figure.token == ours]
    written = [figure for figure in passage.figures if figure.token == theirs]
    return bool(claimed and written) and not rounds_to(written[0], claimed[0])


def _is_other_name(ours: Token, theirs: Token, claim: Sentence, passage: Sentence) -> bool:
    return any(ours in name for name in claim.names) and any(theirs in name for name in passage.names)
