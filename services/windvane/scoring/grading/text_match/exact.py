"""Where an accepted answer stands in a reply, word for word."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from windvane.language.markup import normalize_markup
from windvane.language.terms import Terms, is_number
from windvane.language.tokenized_text import TokenizedText, WordSpan
from windvane.language.tokenizer import fold
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import ParsedReply

_KANJI = re.compile("[\u3400-\u9fff]{3,}")  # So many are seldom part of another name.
_GLOSS = re.compile(r"\([^()]*\)")


class KeyPhrase(TokenizedText):
    """One accepted answer."""

    def __init__(self, text: str, question: ParsedQuestion, *, is_item: bool = False) -> None:
        super().__init__(text, question.vocabulary)
        self.question = question
        self.is_item = is_item  # Of a list, whose items a hyphen may join.
        self.terms = Terms(self)
        self.has_numbers = any(map(is_number, self.terms))

    @cached_property
    def is_proper(self) -> bool:
        """Whether each of its words has a capital, as a person's or a place's name does."""
        initials = [self.written[start][0] for start, _ in self.terms.spans]
        return any(map(str.isupper, initials)) and not any(map(str.islower, initials))

    @cached_property
    def core(self) -> range:
        """The terms of the name within a description: `Saint Helena`, in `on the island of Saint Helena`."""
        capitals = "".join("X" if self.is_capital(at) else "x" for at, _ in self.terms.spans)
        end = capitals.rfind("X") + 1
        is_sentence_case = end == 1 and self.terms.spans[0][0] == 0
        return range(0) if self.is_proper or is_sentence_case else range(capitals.rfind("x", 0, end) + 1, end)

    def has_title_at(self, position: int) -> bool:
        """`President Lincoln` can do without its title. `The President of France` cannot."""
        is_office = self.is_a("of", self.terms.spans[position][1])
        return self.terms[position] in self.vocabulary.titles and not is_office

    def find_in(self, reply: ParsedReply) -> list[WordSpan]:
        if not self.terms:
            return list(self._find_stop_words(reply))
        found = reply.terms.find(self.terms.joined)
        if not found and _KANJI.fullmatch(self.text):
            found = [(at, at + 1) for at, word in enumerate(reply.words) if self.text in word]
        return [
            (start, end)
            for start, end in found
            if not self.is_renamed(reply, start, end)
            and not any(map(self.is_derived, reply.written[start:end]))
        ]

    def is_derived(self, written: str) -> bool:
        """Whether a word has the stem of one of its own, but is another word: `biological`, for `biology`."""
        if (word := fold(written)) in self.words:
            return False
        stem, stemmer = self.vocabulary.stem, self.vocabulary.stemmer
        related = [own for own in self.words if stem(own) == stem(word)]
        # `Zuerich` is Zurich, but `arial` is not aerial.
        has_umlaut = not (written + self.text).isascii() or (self.is_proper and word[0] not in "aou")
        return bool(related) and not any(stemmer.are_inflections(own, word, has_umlaut) for own in related)

    def may_differ(self, reply: ParsedReply, start: int, end: int) -> bool:
        """Kansas City may or may not be meant for Kansas, and `Germany` for `German`."""
        if not self.terms or reply.is_a("renaming", start - 1):
            return reply.size > end - start
        if end - start > 1 or not self.is_proper:
            return False
        if reply.words[start].endswith("'s") and reply.clause[start]:  # Norway, Sweden's neighbour
            return True
        is_inflected = reply.words[start].removesuffix("'s") not in self.words
        return is_inflected or (reply.continues(end) and reply.is_capital(end) and reply.is_novel_word(end))

    def _find_stop_words(self, reply: ParsedReply) -> Iterator[WordSpan]:
        """`The Who` and `It` are told from `the who` and `it` by their capitals, or by standing alone."""
        for start in range(reply.size if self.size else 0):
            if reply.words[start : (end := start + self.size)] == self.words:
                is_capital = reply.is_capital(end - 1) and not reply.starts_clause(end - 1)
                is_offered = reply.starts_clause(start) or reply.is_a("copula", start - 1)
                if is_capital or (is_offered and not reply.continues(end)):
                    yield start, end

    def is_renamed(self, reply: ParsedReply, start: int, end: int) -> bool:
        """South Sudan is not Sudan, nor Guinea-Bissau Guinea. But north London is in London."""
        if reply.is_a("renaming", start - 1) and reply.continues(start) and reply.is_novel_word(start - 1):
            is_prefix = reply.gaps[start] == "-"
            if is_prefix or (reply.may_be_name(start - 1) and not self.question.asks("place")):
                return True
        if end - start > 1 or not self.is_proper or end == reply.size:
            return False
        is_compound = reply.gaps[end] == "-" and not self.is_item
        is_extended = reply.is_a("renaming_after", end) and reply.continues(end)
        return (is_compound or is_extended) and reply.written[end].istitle() and reply.is_novel_word(end)


def key_phrases(accepted: str, question: ParsedQuestion, *, is_item: bool = False) -> list[KeyPhrase]:
    """An accepted answer, also without its gloss (`copper (Cu)`), and each side of `Alice or Louise`.

    Of `the American actor Bryan Cranston`, the name alone is one too.
    """
    with suppress(UnicodeError):  # `DÃ¡in` is `Dáin`, after a trip through the wrong encoding.
        accepted = accepted if accepted.isascii() else accepted.encode("cp1252").decode()
    text = normalize_markup(accepted)

    def phrase(form: str) -> KeyPhrase:
        return KeyPhrase(form, question, is_item=is_item)

    whole = phrase(text)
    phrases = [whole, phrase(_GLOSS.sub(" ", text))] if "(" in text else [whole]
    for word in question.vocabulary.lists["or"]:
        if len(sides := text.split(f" {word} ")) == 2:
            left, right = map(phrase, sides)
            is_even = len(left.terms) == len(right.terms) > 0  # Not `red or white wine`.
            has_numbers = left.has_numbers or right.has_numbers  # Nor `18 or older`.
            if is_even and (right.is_proper or not has_numbers):
                phrases += left, right
    core = whole.core if len(whole.terms) > 2 else range(0)
    if len(core) > 1 and core.start and core.stop == len(whole.terms) and question.asks("person"):
        (_, described), (start, _) = whole.terms.spans[core.start - 1 : core.start + 1]
        if described == start and not whole.is_a("name_particles", start - 1):
            phrases.append(phrase(text[whole.char_span(start, start + 1)[0] :]))
    return phrases
