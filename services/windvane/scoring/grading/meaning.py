"""What the entailment model is asked about a text that the rules cannot settle, and what follows from it."""

from collections.abc import Sequence
from math import log
from operator import mul
from typing import NamedTuple

from windvane.language.markup import normalize_markup
from windvane.language.sentences import sentence_spans
from windvane.language.tokenizer import words_of
from windvane.scoring.entailment.model import Probabilities
from windvane.scoring.grading.parsed_reply import ParsedReply

_EXCERPT = 300  # Characters of a question, and of a reply: the model's time grows with them.
_MOST_SENTENCES = 100
_MOST_REFERENCES = 3
_FRAGMENT = 3  # In words.
_WEIGHTS = (0.24, 0.24, -0.94, 1.48, 1.36)  # Of the features: a logistic fit, in docs/benchmarks.md.
_CERTAIN = 0.9


class Comparison(NamedTuple):
    """Premises and hypotheses: whether the reply says the key and, for a sentence, the other way round."""

    pairs: list[tuple[str, str]]
    overlap: float  # The share of the key's own words that the reply has.

    def decide(self, correct: bool, found: Sequence[Probabilities]) -> tuple[bool, bool]:
        """Whether the reply is right, and whether that is sure. `correct` is what the rules made of it."""
        if len(found) == 1:
            is_entailed = found[0].entailment > _CERTAIN
            return correct or is_entailed, correct and is_entailed
        return sum(map(mul, _WEIGHTS, self.features(*found))) > 0, False

    def features(self, forward: Probabilities, backward: Probabilities) -> list[float]:
        # Any key bears out a reply that only repeats the question.
        borne_out = backward.entailment if self.overlap else min(backward.entailment, 0.5)
        return [_log_odds(forward.entailment), _log_odds(borne_out), backward.contradiction, self.overlap, 1]


def compare(accepted: Sequence[str], reply: ParsedReply, *, as_sentences: bool) -> Comparison:
    """With the accepted answer that has most of its words in the reply."""
    question, vocabulary = " ".join(reply.question.text.split())[-_EXCERPT:], reply.vocabulary
    question += "?" * question[-1:].isalnum()

    def own_stems(text: str) -> set[str]:
        words = set(words_of(text, vocabulary.word)) - vocabulary.lists["stop_word"]
        return set(map(vocabulary.stem, words)) - reply.question.stems

    sentences = [" ".join(reply.text[slice(*span)].split()) for span in sentence_spans(reply.text)]
    stems = {each: own_stems(each) for each in sentences[:_MOST_SENTENCES]}
    said = set[str]().union(*stems.values())
    wanted = {" ".join(normalize_markup(each).split()): own_stems(each) for each in accepted}
    overlaps = {key: len(own & said) / max(len(own), 1) for key, own in wanted.items()}
    keys = sorted(wanted, key=overlaps.__getitem__, reverse=True)[:_MOST_REFERENCES]
    sought = set[str]().union(*map(wanted.__getitem__, keys))

    # The opening, where a reply answers, and then the sentences that are nearest to the key.
    kept, *others = stems
    nearest = sorted(others, key=lambda each: -len(stems[each] & sought))
    excerpt = {kept}
    for sentence in nearest:
        if len(sentence) + sum(map(len, excerpt)) <= _EXCERPT or (
            len(excerpt) == 1 and not stems[kept] & sought
        ):
            excerpt.add(sentence)
    premise = " ".join([question, *(each for each in stems if each in excerpt)])
    if not as_sentences:
        return Comparison([(premise, f"{question} {keys[0]}")], overlaps[keys[0]])
    talk = set(map(vocabulary.stem, vocabulary.lists["non_answer"]))
    answer = next((each for each in stems if stems[each] & sought), None)
    answer = answer or next((each for each in stems if stems[each] - talk), kept)
    references = " ".join([question, *(f"{key.rstrip('.')}." for key in keys)])
    return Comparison([(premise, _stated(keys[0])), (references, _stated(answer))], overlaps[keys[0]])


def _stated(text: str) -> str:
    return f"{'The answer is ' * (len(text.split()) <= _FRAGMENT)}{text.rstrip('.')}."


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 0.001), 0.999)
    return log(bounded / (1 - bounded))
