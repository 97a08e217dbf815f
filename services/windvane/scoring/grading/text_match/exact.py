"""Where an accepted answer stands in a reply, word for word."""

import re
from functools import cached_property

from windvane.language.markup import normalize_markup
from windvane.language.terms import Terms, is_number
from windvane.language.tokenized_text import TokenizedText, WordSpan
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import ParsedReply

_GLOSS = re.compile(r"\([^()]*\)")


class KeyPhrase:
    """One accepted answer."""

    def __init__(self, text: str, question: ParsedQuestion, *, is_item: bool = False) -> None:
        self.question = question
        self.is_item = is_item  # Of a list, whose items a hyphen may join.
        self.tokens = TokenizedText(text, question.vocabulary)
        self.terms = Terms(self.tokens)

    @cached_property
    def is_proper(self) -> bool:
        """Whether each of its words has a capital, as a person's or a place's name does."""
        initials = [self.tokens.written[start][0] for start, _ in self.terms.spans]
        return any(map(str.isupper, initials)) and not any(map(str.islower, initials))

    @cached_property
    def core(self) -> range:
        """The terms of the name within a description: `Saint Helena`, in `on the island of Saint Helena`."""
        capitals = "".join("X" if self.tokens.written[at][0].isupper() else "x" for at, _ in self.terms.spans)
        end = capitals.rfind("X") + 1
        is_sentence_case = end == 1 and self.terms.spans[0][0] == 0
        return range(0) if self.is_proper or is_sentence_case else range(capitals.rfind("x", 0, end) + 1, end)

    @cached_property
    def has_numbers(self) -> bool:
        return any(map(is_number, self.terms.terms))

    def has_title_at(self, position: int) -> bool:
        """`President Lincoln` can do without its title. `The President of France` cannot."""
        is_office = self.tokens.is_a("of", self.terms.spans[position][1])
        return self.terms.terms[position] in self.tokens.vocabulary.titles and not is_office

    def find_in(self, reply: ParsedReply) -> list[WordSpan]:
        if not self.terms.terms:
            return self._small_words_in(reply)
        return [
            (start, end)
            for start, end in reply.terms.find(self.terms.joined)
            if not self.is_renamed(reply, start, end)
            and not any(map(self.is_derived, reply.words[start:end]))
        ]

    def is_derived(self, word: str) -> bool:
        """Whether a word has the stem of one of its own, but is another word: `biological`, for `biology`."""
        if word in self.tokens.words:
            return False
        vocabulary = self.tokens.vocabulary
        related = [own for own in self.tokens.words if vocabulary.stem(own) == vocabulary.stem(word)]
        return bool(related) and not any(vocabulary.stemmer.are_inflections(own, word) for own in related)

    def may_differ(self, reply: ParsedReply, start: int, end: int) -> bool:
        """Kansas City may or may not be meant for Kansas, and `Germany` for `German`."""
        if not self.terms.terms or reply.is_a("renaming", start - 1):
            return reply.size > end - start
        if end - start > 1 or not self.is_proper:
            return False
        if reply.words[start].endswith("'s") and reply.clause[start]:  # Norway, Sweden's neighbour
            return True
        is_inflected = reply.words[start].removesuffix("'s") not in self.tokens.words
        return is_inflected or (
            reply.continues(end) and reply.written[end][0].isupper() and reply.is_novel_word(end)
        )

    def _small_words_in(self, reply: ParsedReply) -> list[WordSpan]:
        """`The Who` and `It` are told from `the who` and `it` by their capitals, or by standing alone."""
        size, spans = self.tokens.size, []
        for at in range(reply.size if size else 0):
            if reply.words[at : at + size] == self.tokens.words:
                is_capital = reply.written[at + size - 1][0].isupper() and not reply.starts_clause(
                    at + size - 1
                )
                is_offered = reply.starts_clause(at) or reply.is_a("copula", at - 1)
                spans += (
                    [(at, at + size)] if is_capital or (is_offered and not reply.continues(at + size)) else []
                )
        return spans

    def is_renamed(self, reply: ParsedReply, start: int, end: int) -> bool:
        """South Sudan is not Sudan, nor Guinea-Bissau Guinea. But north London is in London."""
        if reply.is_a("renaming", start - 1) and reply.continues(start) and reply.is_novel_word(start - 1):
            is_prefix = reply.gaps[start] == "-"
            if is_prefix or (reply.may_be_name(start - 1) and not self.question.asks("place")):
                return True
        if end - start > 1 or not self.is_proper or end == reply.size:
            return False
        is_compound = reply.gaps[end] == "-" and reply.written[end].istitle() and not self.is_item
        is_extended = (
            reply.is_a("renaming_after", end) and reply.continues(end) and reply.written[end].istitle()
        )
        return (is_compound or is_extended) and reply.is_novel_word(end)


def key_phrases(accepted: str, question: ParsedQuestion, *, is_item: bool = False) -> list[KeyPhrase]:
    """An accepted answer, also without its gloss (`copper (Cu)`), and each side of `Alice or Louise`.

    Of `the American actor Bryan Cranston`, the name alone is one too.
    """
    text = normalize_markup(_fix_mojibake(accepted))
    forms = [text, _GLOSS.sub(" ", text)] if "(" in text else [text]
    for word in question.vocabulary.lists["or"]:
        sides = text.split(f" {word} ")
        if len(sides) == 2 and _are_alternatives(*(KeyPhrase(side, question) for side in sides)):
            forms += sides
    phrases = [KeyPhrase(form, question, is_item=is_item) for form in forms]
    if person := _person_described(phrases[0]):
        phrases.append(KeyPhrase(person, question, is_item=is_item))
    return phrases


def _are_alternatives(left: KeyPhrase, right: KeyPhrase) -> bool:
    """Not `18 or older`, nor `red or white wine`."""
    is_even = len(left.terms.terms) == len(right.terms.terms) > 0
    return is_even and (right.is_proper or not (left.has_numbers or right.has_numbers))


def _person_described(phrase: KeyPhrase) -> str:
    core, tokens = phrase.core, phrase.tokens
    if (
        len(core) < 2
        or not core.start
        or core.stop < len(phrase.terms.terms)
        or not phrase.question.asks("person")
    ):
        return ""
    start = phrase.terms.spans[core.start][0]
    is_beside_description = phrase.terms.spans[core.start - 1][1] == start and not tokens.is_a(
        "name_particles", start - 1
    )
    return tokens.text[tokens.char_span(start, start + 1)[0] :] if is_beside_description else ""


def _fix_mojibake(text: str) -> str:
    """`DÃ¡in` is `Dáin`, after a trip through the wrong encoding."""
    if text.isascii():
        return text
    try:
        return text.encode("cp1252").decode()
    except UnicodeError:
        return text
