"""An answer under another name: an alias such as `Holland` or `CO2`, an acronym, or a place around it."""

from windvane.language.gazetteer import gazetteer_for
from windvane.language.tokenized_text import WordSpan
from windvane.scoring.grading.parsed_reply import ParsedReply
from windvane.scoring.grading.text_match.exact import KeyPhrase

_ACRONYM_LENGTHS = range(3, 7)  # Two letters fit too many names.


def match_alias(phrases: list[KeyPhrase], reply: ParsedReply, *, is_item: bool = False) -> WordSpan | None:
    """Where the reply names what an accepted answer names and, outside a list, no other of that category."""
    gazetteer = gazetteer_for(reply.vocabulary)
    wanted = {
        entity
        for phrase in phrases
        for span, entity in gazetteer.find_entities(phrase)
        if all(start in range(*span) for start, _ in phrase.terms.spans)
    }
    if not wanted or reply.question.asks("wording"):
        return None
    # "What is Bombay called today?" is not answered by "Bombay".
    given = {entity for _, entity in gazetteer.find_entities(reply.question)}
    said = [(span, entity) for span, entity in gazetteer.find_entities(reply) if entity not in given]
    said = [(span, entity) for span, entity in said if reply.is_asserted(span[0])]
    spans = {span for span, entity in said if entity in wanted}
    categories = {entity.category for entity in wanted}
    has_competitor = any(entity.category in categories and span not in spans for span, entity in said)
    if has_competitor and not (is_item or reply.multi_part):
        return None
    return min((span for span in spans if _stands_alone(span, reply)), default=None)


def match_enclosing_place(phrases: list[KeyPhrase], reply: ParsedReply) -> WordSpan | None:
    """`In India`, where the key has Agra: true, if less exact. Any other name might be a wrong town."""
    if not reply.question.asks("place") or reply.multi_part:
        return None
    gazetteer = gazetteer_for(reply.vocabulary)
    # Of `London, Ontario`, only the last name says where it is.
    lasts = [entity for phrase in phrases for _, entity in list(gazetteer.find_entities(phrase))[-1:]]
    wider = {whole for entity in lasts for whole in gazetteer.enclosing_places(entity)}
    wider -= {entity for _, entity in gazetteer.find_entities(reply.question)}
    spans = [span for span, entity in gazetteer.find_entities(reply) if entity in wider] if wider else []
    named = {at for span in spans for at in range(*span)}
    others = (at for at in range(reply.size) if at not in named and reply.is_novel_word(at))
    if not spans or reply.stance[spans[0][0]] or any(map(reply.may_be_name, others)):
        return None
    return spans[0]


def _stands_alone(span: WordSpan, reply: ParsedReply) -> bool:
    """`French Guiana` and `Latin American` are other names. `The Russian Empire` is still Russia."""
    start, end = span

    def is_name(at: int) -> bool:
        return reply.may_be_name(at) and reply.is_novel_word(at) and not reply.is_a("realms", at)

    if reply.continues(start) and (is_name(start - 1) or reply.is_a("renaming", start - 1)):
        return False
    return not (reply.may_be_name(start) and reply.continues(end) and is_name(end))


def match_acronym(phrases: list[KeyPhrase], reply: ParsedReply) -> WordSpan | None:
    """`WHO` for the World Health Organization, or the other way round."""
    spans: list[WordSpan] = []
    words = reply.terms.spans
    for acronym in sorted({each.words[0] for each in phrases if each.size == 1 and _is_acronym(each.text)}):
        if (at := "".join(reply.written[start][0] for start, _ in words).find(acronym.upper())) >= 0:
            start, end = words[at][0], words[at + len(acronym) - 1][1]
            spans += [(start, end)] if all(map(reply.continues, range(start + 1, end))) else []
    acronyms = set()
    for phrase in phrases:
        if phrase.is_proper and len(phrase.terms) in _ACRONYM_LENGTHS:
            initials = "".join(phrase.words[start][0] for start, _ in phrase.terms.spans)
            # Also without a closing title: `MLK` leaves out the Jr.
            acronyms |= {initials, initials[:-1] if phrase.has_title_at(len(initials) - 1) else initials}
    for at, word in enumerate(reply.words if acronyms else ()):
        if word in acronyms and (_is_acronym(reply.written[at]) or words == [(at, at + 1)]):
            spans.append((at, at + 1))
    for start, end in spans:
        # "What does NATO stand for?" is not answered by "NATO".
        is_given = reply.stems_in(range(start, end)) <= reply.question.stems
        if not is_given and reply.is_asserted(start):
            return start, end
    return None


def _is_acronym(word: str) -> bool:
    return word.isupper() and word.isalpha() and len(word) in _ACRONYM_LENGTHS
