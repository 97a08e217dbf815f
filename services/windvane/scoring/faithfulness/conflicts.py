"""Where a claim's names, negations or directions disagree with its evidence."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from windvane.language.terms import Token
from windvane.scoring.faithfulness.retouching import retouched
from windvane.scoring.faithfulness.sentence import Denial, Sentence
from windvane.scoring.faithfulness.source import Source


def find_conflict(claim: Sentence, source: Source, evidence: list[int], asked: Sentence) -> str | None:
    """The first disagreement, as a sentence."""
    if not evidence:
        return None
    passages = [source.sentence(at) for at in evidence]
    return (
        _unknown_name(claim, source, asked)
        or _replaced_name(claim, passages[0], source)
        or retouched(claim, passages[0])
        or _negation(claim, passages)
        or _opposite(claim, passages[0], source)
        or _prefixed(claim, passages[0], source)
    )


def _unknown_name(claim: Sentence, source: Source, asked: Sentence) -> str | None:
    """A name of which the document has no word. Half a name is often the same one, with a title added."""
    for name in claim.names:
        is_held = any(source.holds(word.term) or word.term in asked.terms for word in name)
        if not is_held and not _is_abbreviated(name, claim, source):
            return f"The document does not name {_spelt(name)}."
    return None


def _is_abbreviated(name: list[Token], claim: Sentence, source: Source) -> bool:
    """The document has only its initials, or it is the initials of a name in the claim."""
    if len(name) > 1:
        return source.holds("".join(word.text[0] for word in name).lower())
    return name[0].text.isupper() and name[0].text in "".join(
        word.text[0] for run in claim.names for word in run
    )


def _replaced_name(claim: Sentence, passage: Sentence, source: Source) -> str | None:
    """A name stands between the very words that have another name between them in the passage."""
    theirs = {slot: name for slot, name in _slots(passage, source) if claim.terms.isdisjoint(_terms(name))}
    for slot, name in _slots(claim, source):
        other = theirs.get(slot)
        if other and passage.terms.isdisjoint(_terms(name)) and (slot[0] or _is_name(other[0], source)):
            return f"The document has {_spelt(other)} where the claim has {_spelt(name)}."
    return None


def _slots(sentence: Sentence, source: Source) -> Iterator[tuple[tuple[str, str], list[Token]]]:
    """Each run of capitalised words, and each word of it, with the terms on its two sides."""
    edge = Token("pause", "", "")
    tokens = [edge, *sentence.tokens, edge]
    lexicon = source.reader.lexicon
    articles = lexicon.articles if lexicon and source.usage.capital_nouns else frozenset()

    def is_capitalised(at: int) -> bool:
        return tokens[at].term in sentence.words and tokens[at].text[0].isupper() and len(tokens[at].text) > 1

    for capitalised, group in groupby(range(len(tokens)), is_capitalised):
        run = list(group) if capitalised else []
        for first, last in [(run[0], run[-1]), *zip(run, run, strict=True)] if run else ():
            before, after = tokens[first - 1], tokens[last + 1]
            is_mere_noun = articles and (before.term in articles or before.kind == "number")
            if not is_mere_noun:
                yield (before.term, "" if after.kind == "pause" else after.term), tokens[first : last + 1]


def _terms(name: list[Token]) -> list[str]:
    return [word.term for word in name]


def _spelt(name: list[Token]) -> str:
    return " ".join(word.text for word in name)


def _is_name(opening: Token, source: Source) -> bool:
    """Whether a word that opens a sentence is a name: nowhere in lower case, and no plural."""
    holders = map(source.sentence, source.index.holding(opening.term)[:10])
    spellings = [token.text for holder in holders for token in holder.content if token.term == opening.term]
    return not opening.text.endswith("s") and not any(map(str.islower, spellings))


def _negation(claim: Sentence, passages: list[Sentence]) -> str | None:
    best = passages[0]
    for denial in claim.denials:
        if _speaks_of(best, denial) and not any(_denies(passage, denial.words) for passage in passages):
            return "The claim denies what the document does not."
    for denial in best.denials:
        is_affirmed = _bears_on(denial, best, claim.terms) and not _denies(claim, denial.words)
        if is_affirmed and _speaks_of(claim, denial):
            return "The document denies what the claim affirms."
    return None


def _speaks_of(sentence: Sentence, denial: Denial) -> bool:
    """Whether a sentence says the same thing as a negated clause. Sharing a word or two is not enough."""
    if len(denial.words) > 1 and (denial.words[0], denial.words[1]) in sentence.pairs:
        return True
    return sentence.terms.issuperset(denial.words[:1]) and 2 * len(denial.clause & sentence.terms) > len(
        denial.clause
    )


def _denies(sentence: Sentence, terms: list[str]) -> bool:
    """A negation bears on the terms, or the sentence is negative in words that do not line up with them."""
    if any(_bears_on(denial, sentence, frozenset(terms)) for denial in sentence.denials):
        return True
    negated = [denial.words for denial in sentence.denials]
    is_about_other_words = negated and all(negated) and sentence.terms.issuperset(terms)
    return sentence.negative and not is_about_other_words


def _bears_on(denial: Denial, sentence: Sentence, terms: frozenset[str]) -> bool:
    """In "It helped adults but did not help children", the negation bears on "help" only with "children"."""
    head = next((term for term in denial.words if term in terms), None)
    mentions = sum(token.term == head for token in sentence.content)
    is_also_affirmed = mentions > sum(head in each.words for each in sentence.denials)
    return head is not None and (not is_also_affirmed or terms.issuperset(denial.words[:2]))


def _opposite(claim: Sentence, passage: Sentence, source: Source) -> str | None:
    """Such as "higher" for "lower". "More than 400" is a figure's bound, and no direction."""
    usage = source.usage
    bounds = {token.term for token, following in pairwise(claim.tokens) if following.term == "than"}
    for token in claim.tokens:
        if token.term not in usage.opposites or (token.term in bounds and claim.figures):
            continue
        opposites = usage.opposites[token.term] - claim.all_terms
        other = next((each for each in passage.tokens if each.term in opposites), None)
        if other is None or not usage.alike[token.term].isdisjoint(passage.all_terms):
            continue
        # "Not allowed" is "prohibited", though "did not rise" is not "fell".
        is_denial = not usage.denials.isdisjoint({token.term, other.term})
        is_undone = is_denial and bool(claim.denials) != bool(passage.denials)
        if not is_undone and 2 * len(claim.words & passage.words) >= len(claim.words):
            return f"The document has “{other.text}” where the claim has “{token.text}”."
    return None


def _prefixed(claim: Sentence, passage: Sentence, source: Source) -> str | None:
    """Such as "ineffective" for "effective", with no negation to make up for it."""
    if bool(claim.denials) != bool(passage.denials):
        return None
    claimed, written = ({token.text.lower() for token in each.content} for each in (claim, passage))
    for word in sorted(claimed - written):
        for prefix in source.usage.denying_prefixes:
            for other in (prefix + word, word.removeprefix(prefix)):
                if min(len(word), len(other)) > 3 and other in written and other not in claimed:
                    return f"The document has “{other}” where the claim has “{word}”."
    return None
