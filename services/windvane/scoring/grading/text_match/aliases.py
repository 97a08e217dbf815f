"""An answer under another of its names: `Holland` or `the Dutch` for the Netherlands, or `CO2`."""

from collections.abc import Sequence

from windvane.language.gazetteer import gazetteer_for
from windvane.language.tokenized_text import WordSpan
from windvane.scoring.grading.parsed_reply import NOT_ASSERTED, ParsedReply
from windvane.scoring.grading.text_match.exact import KeyPhrase

_ACRONYM_LENGTHS = range(3, 7)  # Two letters fit too many names.


def match_alias(
    phrases: Sequence[KeyPhrase], reply: ParsedReply, *, is_item: bool = False
) -> WordSpan | None:
    """Where the reply names what an accepted answer names and, outside a list, no other of that sort."""
    aliases = gazetteer_for(reply.vocabulary)
    wanted = {
        entity
        for phrase in phrases
        for span, entity in aliases.find_entities(phrase.tokens)
        if _is_all_of(phrase, span)
    }
    if not wanted or reply.question.asks("wording"):
        return None
    # "What is Bombay called today?" is not answered by "Bombay".
    given = {entity for _, entity in aliases.find_entities(reply.question.tokens)}
    said = [
        (span, entity)
        for span, entity in aliases.find_entities(reply)
        if entity not in given and not reply.stance[span[0]] & NOT_ASSERTED
    ]
    spans = {span for span, entity in said if entity in wanted}
    categories = {entity.category for entity in wanted}
    has_competitor = any(entity.category in categories and span not in spans for span, entity in said)
    if has_competitor and not (is_item or reply.multi_part):
        return None
    return min((span for span in spans if _stands_alone(span, reply)), default=None)


def match_enclosing_place(phrases: Sequence[KeyPhrase], reply: ParsedReply) -> WordSpan | None:
    """`In India`, where the key has Agra: true, if less exact. Any other name might be a wrong town."""
    if not reply.question.asks("place") or reply.multi_part:
        return None
    aliases = gazetteer_for(reply.vocabulary)
    # Of `London, Ontario`, only the last name says where it is.
    lasts = [entity for phrase in phrases for _, entity in list(aliases.find_entities(phrase.tokens))[-1:]]
    wider = {whole for entity in lasts for whole in aliases.enclosing_places(entity)}
    wider -= {entity for _, entity in aliases.find_entities(reply.question.tokens)}
    spans = [span for span, entity in aliases.find_entities(reply) if entity in wider] if wider else []
    named = {at for span in spans for at in range(*span)}
    others = (at for at in range(reply.size) if at not in named and reply.is_novel_word(at))
    if not spans or reply.stance[spans[0][0]] or any(map(reply.may_be_name, others)):
        return None
    return spans[0]


def _is_all_of(phrase: KeyPhrase, span: WordSpan) -> bool:
    return all(span[0] <= start < span[1] for start, _ in phrase.terms.spans)


def _stands_alone(span: WordSpan, reply: ParsedReply) -> bool:
    """`French Guiana` and `Latin American` are other names. `The Russian Empire` is still Russia."""
    start, end = span

    def is_name(at: int) -> bool:
        return reply.may_be_name(at) and reply.is_novel_word(at) and not reply.is_a("realms", at)

    if reply.continues(start) and (is_name(start - 1) or reply.is_a("renaming", start - 1)):
        return False
    return not (reply.may_be_name(start) and reply.continues(end) and is_name(end))


def match_acronym(phrases: Sequence[KeyPhrase], reply: ParsedReply) -> WordSpan | None:
    """`WHO` for the World Health Organization, or the other way round."""
    spelt_out = {
        initials
        for phrase in phrases
        if phrase.is_proper and len(phrase.terms.terms) in _ACRONYM_LENGTHS
        for initials in _initials_of(phrase)
    }
    shortened = {
        phrase.tokens.words[0]
        for phrase in phrases
        if phrase.tokens.size == 1 and _is_acronym(phrase.tokens.text)
    }
    spans = _capitalised_runs(reply, shortened) if shortened else []
    if spelt_out:
        spans += [
            (at, at + 1)
            for at, word in enumerate(reply.words)
            if word in spelt_out and (_is_acronym(reply.written[at]) or reply.terms.spans == [(at, at + 1)])
        ]
    for start, end in spans:
        # "What does NATO stand for?" is not answered by "NATO".
        is_given = reply.stems_in(range(start, end)) <= reply.question.stems
        if not is_given and not reply.stance[start] & NOT_ASSERTED:
            return start, end
    return None


def _initials_of(phrase: KeyPhrase) -> tuple[str, str]:
    """Also without a closing title: `MLK` leaves out the Jr."""
    initials = "".join(phrase.tokens.words[start][0] for start, _ in phrase.terms.spans)
    return initials, initials[:-1] if phrase.has_title_at(len(initials) - 1) else initials


def _is_acronym(word: str) -> bool:
    return word.isupper() and word.isalpha() and len(word) in _ACRONYM_LENGTHS


def _capitalised_runs(reply: ParsedReply, acronyms: set[str]) -> list[WordSpan]:
    """Where words in a row, the small ones aside, have one of these for their initials."""
    spans = reply.terms.spans
    initials = "".join(reply.written[start][0] for start, _ in spans)
    found = ((initials.find(acronym.upper()), len(acronym)) for acronym in sorted(acronyms))
    runs = [(spans[at][0], spans[at + length - 1][1]) for at, length in found if at >= 0]
    return [(start, end) for start, end in runs if all(map(reply.continues, range(start + 1, end)))]
