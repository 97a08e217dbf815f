"""A key that stands in its quote, but answers something else there. The checker often passes those."""

import re

from windvane.language.analyzer import CONTENT, Analyzer

_CLAUSE_BORDER = re.compile(r"[;:()]|[,.](?!\d)|\b(?:but|and|while|whereas|unless|if|aber|sondern|und)\b")


def is_misplaced(analyzer: Analyzer, question: str, key: str, quote: str) -> bool:
    if quote.startswith("|"):  # In a table's row, the headings decide, and the checker reads those.
        return False
    return _is_denied(analyzer, question, key, quote) or _is_other_number(analyzer, question, key, quote)


def _is_denied(analyzer: Analyzer, question: str, key: str, quote: str) -> bool:
    """ "Which lorries does it take?" is not answered by "It does not take lorries"."""

    def negates(text: str) -> bool:
        return any(token.kind == "negation" for token in analyzer.tokens(text))

    wanted = set(analyzer.terms(key))
    clauses = [each for each in _CLAUSE_BORDER.split(quote) if wanted & set(analyzer.terms(each))]
    return bool(clauses) and all(map(negates, clauses)) and not negates(f"{question} {key}")


def _is_other_number(analyzer: Analyzer, question: str, key: str, quote: str) -> bool:
    """Whether another of the quote's numbers stands nearer to the words of the question."""
    asked, wanted = set(analyzer.terms(question)), set(analyzer.terms(key))
    tokens = [token for token in analyzer.tokens(quote) if token.kind in CONTENT]
    places = {term: [at for at, token in enumerate(tokens) if token.term == term] for term in asked}
    nearness = {True: [0.0], False: [0.0]}  # Of the key's numbers, and of the others.
    for at, token in enumerate(tokens):
        if token.kind == "number" and token.term not in asked:
            distances = (min(abs(at - place) for place in found) for found in places.values() if found)
            nearness[token.term in wanted].append(sum(1 / distance for distance in sorted(distances)))
    return 0 < max(nearness[True]) < max(nearness[False])
