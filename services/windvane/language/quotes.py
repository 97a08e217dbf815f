"""Finds a quotation in a text, whatever became of its case, spaces and punctuation."""

import re
import unicodedata

from windvane.language.sentences import sentence_spans

# Scripts without spaces are matched letter by letter.
_WORD = re.compile(
    r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[^\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+"
)
_LONGEST_QUOTE = 400  # Words.


def plain_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def whole_sentences(quote: str, text: str) -> str | None:
    """The sentences that hold the quote, as they stand. Less than a sentence could leave out its "not"."""
    wanted = plain_words(quote)
    if not 0 < len(wanted) <= _LONGEST_QUOTE:
        return None
    spans = list(sentence_spans(text))
    words = [(word, span) for span in spans for word in plain_words(text[slice(*span)])]
    found = [word for word, _ in words]
    for at in (at for at, word in enumerate(found) if word == wanted[0]):
        if found[at : at + len(wanted)] == wanted:
            return text[words[at][1][0] : words[at + len(wanted) - 1][1][1]]
    return None
