"""Where a claim's names, negations or directions disagree with its evidence."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from windvane.language.analyzer import Token
from windvane.scoring.faithfulness.number_check import rounds_to
from windvane.scoring.faithfulness.parsed_sentence import Negation, ParsedSentence
from windvane.scoring.faithfulness.source import Source

_LEAST_COPIED = 5


def find_contradiction(
    claim: ParsedSentence, source: Source, evidence: list[int], question: ParsedSentence
) -> str | None:
    """The first disagreement, as a sentence."""
    if not evidence:
        return None
    passages = [source.sentence(at) for at in evidence]
    return (
        _unknown_name(claim, source, question)
        or _replaced_name(claim, passages[0], source)
        or _near_copy(claim, passages[0])
        or _negation(claim, passages)
        or _opposite(claim, passages[0], source)
        or _prefixed(claim, passages[0], source)
    )


def _unknown_name(claim: ParsedSentence, source: Source, question: ParsedSentence) -> str | None:
    """A name of which the document has no word. Half a name is often the same one, with a title added."""
    for name in claim.names:
        is_held = any(source.contains(word.term) or word.term in question.terms for word in name)
        if not is_held and not _is_abbreviated(name, claim, source):
            return f"The document does not name {_spelt(name)}."
    return None


def _is_abbreviated(name: list[Token], claim: ParsedSentence, source: Source) -> bool:
    """The document has only its initials, or it is the initials of a name in the claim."""
    if len(name) > 1:
        return source.contains("".join(word.text[0] for word in name).lower())
    return name[0].text.isupper() and name[0].text in "".join(
        word.text[0] for run in claim.names for word in run
    )


def _replaced_name(claim: ParsedSentence, passage: ParsedSentence, source: Source) -> str | None:
    """A name stands between the very words that have another name between them in the passage."""
    theirs = {slot: name for slot, name in _slots(passage, source) if claim.terms.isdisjoint(_terms(name))}
    for slot, name in _slots(claim, source):
        other = theirs.get(slot)
        if other and passage.terms.isdisjoint(_terms(name)) and (slot[0] or _is_name(other[0], source)):
            return f"The document has {_spelt(other)} where the claim has {_spelt(name)}."
    return None


def _slots(sentence: ParsedSentence, source: Source) -> Iterator[tuple[tuple[str, str], list[Token]]]:
    """Each run of capitalised words, and each word of it, with the terms on its two sides."""
    edge = Token("punctuation", "", "")
    tokens = [edge, *sentence.tokens, edge]
    articles = source.analyzer.vocabulary.articles if source.usage.capital_nouns else frozenset()

    def is_capitalised(at: int) -> bool:
        return tokens[at].term in sentence.words and tokens[at].text[0].isupper() and len(tokens[at].text) > 1

    for capitalised, group in groupby(range(len(tokens)), is_capitalised):
        run = list(group) if capitalised else []
        for first, last in [(run[0], run[-1]), *zip(run, run, strict=True)] if run else ():
            before, after = tokens[first - 1], tokens[last + 1]
            is_mere_noun = articles and (before.term in articles or before.kind == "number")
            if not is_mere_noun:
                yield (
                    (before.term, "" if after.kind == "punctuation" else after.term),
                    tokens[first : last + 1],
                )


def _terms(name: list[Token]) -> list[str]:
    return [word.term for word in name]


def _spelt(name: list[Token]) -> str:
    return " ".join(word.text for word in name)


def _is_name(opening: Token, source: Source) -> bool:
    """Whether a word that opens a sentence is a name: nowhere in lower case, and no plural."""
    holders = map(source.sentence, source.index.postings(opening.term)[:10])
    spellings = [token.text for holder in holders for token in holder.content if token.term == opening.term]
    return not opening.text.endswith("s") and not any(map(str.islower, spellings))


def _negation(claim: ParsedSentence, passages: list[ParsedSentence]) -> str | None:
    best = passages[0]
    for negation in claim.negations:
        if _speaks_of(best, negation) and not any(_denies(passage, negation.words) for passage in passages):
            return "The claim denies what the document does not."
    for negation in best.negations:
        is_affirmed = _bears_on(negation, best, claim.terms) and not _denies(claim, negation.words)
        if is_affirmed and _speaks_of(claim, negation):
            return "The document denies what the claim affirms."
    return None


def _speaks_of(sentence: ParsedSentence, negation: Negation) -> bool:
    """Whether a sentence says the same thing as a negated clause. Sharing a word or two is not enough."""
    if len(negation.words) > 1 and (negation.words[0], negation.words[1]) in sentence.bigrams:
        return True
    return sentence.terms.issuperset(negation.words[:1]) and 2 * len(negation.clause & sentence.terms) > len(
        negation.clause
    )


def _denies(sentence: ParsedSentence, terms: list[str]) -> bool:
    """A negation bears on the terms, or the sentence is negative in words that do not line up with them."""
    if any(_bears_on(negation, sentence, frozenset(terms)) for negation in sentence.negations):
        return True
    negated = [negation.words for negation in sentence.negations]
    is_about_other_words = negated and all(negated) and sentence.terms.issuperset(terms)
    return sentence.negative and not is_about_other_words


def _bears_on(negation: Negation, sentence: ParsedSentence, terms: frozenset[str]) -> bool:
    """In "It helped adults but did not help children", the negation bears on "help" only with "children"."""
    head = next((term for term in negation.words if term in terms), None)
    mentions = sum(token.term == head for token in sentence.content)
    is_also_affirmed = mentions > sum(head in each.words for each in sentence.negations)
    return head is not None and (not is_also_affirmed or terms.issuperset(negation.words[:2]))


def _opposite(claim: ParsedSentence, passage: ParsedSentence, source: Source) -> str | None:
    """Such as "higher" for "lower". "More than 400" is a figure's bound, and no direction."""
    usage = source.usage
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
            return f"The document has “{other.text}” where the claim has “{token.text}”."
    return None


def _prefixed(claim: ParsedSentence, passage: ParsedSentence, source: Source) -> str | None:
    """Such as "ineffective" for "effective", with no negation to make up for it."""
    if bool(claim.negations) != bool(passage.negations):
        return None
    claimed, written = ({token.text.lower() for token in each.content} for each in (claim, passage))
    for word in sorted(claimed - written):
        for prefix in source.usage.denying_prefixes:
            for other in (prefix + word, word.removeprefix(prefix)):
                if min(len(word), len(other)) > 3 and other in written and other not in claimed:
                    return f"The document has “{other}” where the claim has “{word}”."
    return None


def _near_copy(claim: ParsedSentence, passage: ParsedSentence) -> str | None:
    """What was changed, as a sentence. So exact a copy leaves no doubt, however crowded the passage is."""
    ours, theirs = _single_edit(claim.sequence, passage.sequence)
    if ours and theirs:
        is_changed = _is_other_number(ours, theirs, claim, passage) or _is_other_name(
            ours, theirs, claim, passage
        )
        return f"The document has {theirs.text} where the claim has {ours.text}." if is_changed else None
    if ours and ours.kind == "negation" and claim.negations:
        return "The claim denies what the document does not."
    if theirs and theirs.kind == "negation" and passage.negations:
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


def _is_other_number(ours: Token, theirs: Token, claim: ParsedSentence, passage: ParsedSentence) -> bool:
    claimed = [number for number in claim.numbers if number.text == ours.text]
    written = [number for number in passage.numbers if number.text == theirs.text]
    return bool(claimed and written) and not rounds_to(written[0], claimed[0])


def _is_other_name(ours: Token, theirs: Token, claim: ParsedSentence, passage: ParsedSentence) -> bool:
    return any(ours in name for name in claim.names) and any(theirs in name for name in passage.names)
