"""Where a claim's names, negations or directions disagree with its evidence."""

from itertools import chain, pairwise, starmap

from windvane.language.analyzer import Token
from windvane.scoring.faithfulness.number_check import rounds_to
from windvane.scoring.faithfulness.parsed_sentence import Negation, ParsedSentence, mismatch
from windvane.scoring.faithfulness.source import Source

_LEAST_COPIED = 5
_ADDED_NEGATION = "The claim denies what the document does not."
_DROPPED_NEGATION = "The document denies what the claim affirms."


def find_unknown_name(claim: ParsedSentence, source: Source, question: ParsedSentence) -> str | None:
    """A name of which the document has no word. Half a name is often the same one, with a title added."""
    all_initials = "".join(word.text[0] for name in claim.names for word in name)
    for name in claim.names:
        if len(name) > 1:  # The document may have only its initials.
            is_acronym = source.contains("".join(word.text[0] for word in name).lower())
        else:
            is_acronym = name[0].text.isupper() and name[0].text in all_initials
        is_known = any(source.contains(word.term) or word.term in question.terms for word in name)
        if not is_acronym and not is_known:
            return f"The document does not name {' '.join(word.text for word in name)}."
    return None


def find_negation(claim: ParsedSentence, passages: list[ParsedSentence]) -> str | None:
    """One that was added or dropped, as a sentence."""
    best = passages[0]
    for negation in claim.negations:
        if _restates(best, negation) and not any(_denies(passage, negation.words) for passage in passages):
            return _ADDED_NEGATION
    for negation in best.negations:
        is_affirmed = _applies_to(negation, best, claim.terms) and not _denies(claim, negation.words)
        if is_affirmed and _restates(claim, negation):
            return _DROPPED_NEGATION
    return None


def _restates(sentence: ParsedSentence, negation: Negation) -> bool:
    """Whether a sentence says the same thing as a negated clause. Sharing a word or two is not enough."""
    if len(negation.words) > 1 and (negation.words[0], negation.words[1]) in sentence.bigrams:
        return True
    has_most = 2 * len(negation.clause & sentence.terms) > len(negation.clause)
    return has_most and sentence.terms.issuperset(negation.words[:1])


def _denies(sentence: ParsedSentence, terms: list[str]) -> bool:
    """A negation applies to the terms, or the sentence is negative in words that do not line up with them."""
    if any(_applies_to(negation, sentence, frozenset(terms)) for negation in sentence.negations):
        return True
    negated = [negation.words for negation in sentence.negations]
    is_about_other_words = negated and all(negated) and sentence.terms.issuperset(terms)
    return sentence.negative and not is_about_other_words


def _applies_to(negation: Negation, sentence: ParsedSentence, terms: frozenset[str]) -> bool:
    """In "It helped adults but did not help children", it applies to "help" only with "children"."""
    head = next((term for term in negation.words if term in terms), None)
    mentions = sum(token.term == head for token in sentence.content)
    is_also_affirmed = mentions > sum(head in each.words for each in sentence.negations)
    return head is not None and (not is_also_affirmed or terms.issuperset(negation.words[:2]))


def find_opposite(claim: ParsedSentence, passage: ParsedSentence, source: Source) -> str | None:
    """Such as "higher" for "lower". "More than 400" is a number's bound, and no direction."""
    usage = source.usage
    if usage.opposites.keys().isdisjoint(claim.all_terms):
        return None
    bounds = {token.term for token, following in pairwise(claim.tokens) if following.term == "than"}
    for token in claim.tokens:
        if token.term not in usage.opposites or (token.term in bounds and claim.numbers):
            continue
        opposites = usage.opposites[token.term] - claim.all_terms
        other = next((each for each in passage.tokens if each.term in opposites), None)
        if other is None or not usage.alike[token.term].isdisjoint(passage.all_terms):
            continue
        # "Not allowed" is "prohibited", though "did not rise" is not "fell".
        is_denial = not usage.denials.isdisjoint({token.term, other.term})
        is_undone = is_denial and bool(claim.negations) != bool(passage.negations)
        if not is_undone and 2 * len(claim.words & passage.words) >= len(claim.words):
            return mismatch(f"“{other.text}”", f"“{token.text}”")
    return None


def find_changed_copy(claim: ParsedSentence, passage: ParsedSentence) -> str | None:
    """A copy but for one number, name or negation leaves no doubt, however much else the passage holds."""
    ours, theirs = _single_edit(claim.sequence, passage.sequence)
    if ours and theirs:
        numbers = zip(passage.mentions(theirs.term)[:1], claim.mentions(ours.term), strict=False)
        are_names = ours in chain(*claim.names) and theirs in chain(*passage.names)
        return mismatch(theirs.text, ours.text) if are_names or not all(starmap(rounds_to, numbers)) else None
    if ours and ours.kind == "negation" and claim.negations:
        return _ADDED_NEGATION
    if theirs and theirs.kind == "negation" and passage.negations:
        return _DROPPED_NEGATION
    return None


def _single_edit(claim: list[Token], passage: list[Token]) -> tuple[Token | None, Token | None]:
    """The claim's token and the passage's where they differ: one of them alone if it was added or dropped."""
    edit: tuple[Token | None, Token | None] = (None, None)
    if not _LEAST_COPIED < len(claim) <= len(passage) + 1:
        return edit
    ours, theirs = [token.term for token in claim], [token.term for token in passage]
    for start in range(len(theirs) - len(ours) + 2):
        window = theirs[start : start + len(ours) + 1]
        if window[: len(ours)] == ours:
            return None, None
        at = next((at for at, term in enumerate(window[: len(ours)]) if term != ours[at]), None)
        if at is None:
            continue
        if ours[at + 1 :] == window[at + 1 : len(ours)]:
            edit = claim[at], passage[start + at]
        elif at and ours[at + 1 :] == window[at : len(ours) - 1]:
            edit = claim[at], None
        elif at and ours[at:] == window[at + 1 :]:
            edit = None, passage[start + at]
    return edit
