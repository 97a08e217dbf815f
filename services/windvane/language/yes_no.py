"""A bare yes or no, and the statement that it affirms or denies."""

import re
from functools import lru_cache

from windvane.language.lexicon import known_languages
from windvane.language.sentences import sentence_spans
from windvane.language.tokenizer import WORD, fold, words_of
from windvane.language.vocabulary import Vocabulary, vocabulary_for

_AUXILIARY = "am|is|are|was|were|do|does|did|can|could|will|would|shall|should|may|must|has|have|had"
_PRONOUN = "i|you|he|she|it|we|they|there|this|that"
_LONGEST_ANSWER = 60
# What repeats the question's verb, as in "Yes, they can" and "No, it isn't".
_ECHO = re.compile(
    rf"""(?:{_PRONOUN})(?:['’](?:s|re|m)|[ ](?:\w+ly[ ]|sure[ ])?(?:{_AUXILIARY}|ca|wo))(?:n['’]t|[ ]?not)?
         (?:[ ](?:be|do|so|right|correct|true|possible|the[ ]case|allowed))?""",
    re.VERBOSE | re.IGNORECASE,
)
_PAUSE = re.compile(r"\s*(?:[,，、،:;!—–]|\s-\s)[\s*]*")
_INVERTED = re.compile(
    rf"""(?P<ahead>(?:.*,[ ])?)(?P<verb>{_AUXILIARY})(?:n?['’]t|not)?[ ]
         (?:(?P<pronoun>(?:{_PRONOUN}|someone|anyone)[ ])|(?P<noun>.+?[ ])(?=be[ ]|been[ ]))?(?P<rest>.+)""",
    re.VERBOSE | re.IGNORECASE,
)
_AS_ANSWERED = {"i am": "you are", "i": "you", "me": "you", "my": "your", "you": "we", "your": "our"}
_PERSON = re.compile(rf"\b(?:{'|'.join(_AS_ANSWERED)})\b(?!['’.])", re.IGNORECASE | re.ASCII)
_OPEN_QUESTION = re.compile(
    r"""\W*(?:\w+[ ])?(?:wh(?:at|o|om|ose|ich|en|ere|y)|how)\b[^,]*$ | .*,[ ](?:wh(?:at|o|ich|en|ere|y)|how)\b
      | .*\b(?:(?:can|could|would|will|do)[ ]you|may[ ]i|can[ ]i)[ ](?:\w+[ ])?
        (?:tell|explain|help|list|give|show|describe|summari[sz]e|know|ask|check|clarify|confirm|walk)\b""",
    re.VERBOSE | re.IGNORECASE,
)


def split_yes_or_no(sentence: str) -> tuple[bool | None, str]:
    """The yes or no that it opens with, in any known language, and what it says besides."""
    opening, *rest = _PAUSE.split(sentence, maxsplit=1)
    first = WORD.search(opening := opening[:_LONGEST_ANSWER])
    for code, vocabulary in _opening_with(fold(first[0])) if first else ():
        words = words_of(opening)
        end, meanings = vocabulary.yes_or_no.at(words, 0)
        if meanings and end == len(words):
            said = "".join(rest)
            says_more = WORD.search(said) and not _ECHO.fullmatch(said.strip(" .!*"))
            # "Bien sûr" opens any reply, and only an English question shows that it asks for a yes or a no.
            is_answer = code == "en" or not vocabulary.lists["plain_verdict"].isdisjoint(words)
            return meanings[0] if is_answer else None, said if says_more else ""
    return None, sentence


@lru_cache(maxsize=4096)
def _opening_with(word: str) -> list[tuple[str, Vocabulary]]:
    """The languages in which a yes or a no begins with this word, English first."""
    known = {code: vocabulary_for(code) for code in ["en", *known_languages()]}
    return [(code, each) for code, each in known.items() if word in each.yes_or_no.first_words]


def affirmed_by_yes(question: str) -> str | None:
    """ "Can I park here?" gives "You can park here." None unless it asks one thing that a yes would answer.

    Where the subject's end is unclear, the verb is left out. Another language keeps its order of words.
    """
    sentences = [question[start:end] for start, end in sentence_spans(question)]
    asked = [each for each in sentences if each.endswith(("?", "？", "؟"))] or sentences[-1:]
    if len(asked) != 1 or _OPEN_QUESTION.match(asked[0]):
        return None
    text = asked[0].strip("¿?？؟. ")
    if not (found := _INVERTED.fullmatch(text)):
        return f"{text}." if asked[0].endswith(("?", "？", "؟")) else None
    subject = found["pronoun"] or found["noun"] or ""
    verb = f"{found['verb'].lower()} " if subject and found["verb"].lower() not in ("do", "does") else ""
    statement = f"{found['ahead']}{subject}{verb}{found['rest']}"
    statement = _PERSON.sub(lambda word: _AS_ANSWERED[word[0].lower()], statement)
    return f"{statement[0].upper()}{statement[1:]}."
