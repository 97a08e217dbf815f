"""The exact readout: the chance of each outcome, from the model's token probabilities.

The answer's placeholders form a tree of whole sentences. Each fork is one call that continues the reply from
there, and a token that only begins an allowed word, such as ` in`, takes a further call.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import asdict

from windvane.credibility.manipulations import Manipulation
from windvane.credibility.scenarios import Placeholder, placeholders
from windvane_api.generations import Call, Generation, TopToken
from windvane_api.trials import FinishedTrial, Step, Trial

_TOP_TOKENS = 20  # The most that OpenAI's protocol allows.
_MIN_SHARE_FOR_CALL = 0.002  # A token's share of what could still become an allowed word.
_NO_PROBABILITIES = (
    "The model gave no token probabilities, which `readout: exact` needs. Use `readout: guided` for it."
)


@dataclass
class _Probabilities:
    """The likeliest tokens after each prefix that was asked about, and the prefixes still to ask about."""

    known: dict[str, list[TopToken]] = field(default_factory=dict)
    wanted: dict[str, None] = field(default_factory=dict)

    def of_words(self, prefix: str, words: Sequence[str]) -> list[float]:
        chances = dict.fromkeys((word.casefold() for word in words), 0.0)
        self._follow(prefix, "", 1.0, chances, None)
        return list(chances.values())

    def _follow(
        self,
        prefix: str,
        partial_word: str,
        chance: float,
        chances: dict[str, float],
        threshold: float | None,
    ) -> None:
        if prefix + partial_word not in self.known:
            self.wanted[prefix + partial_word] = None
            return
        unfinished: dict[str, float] = {}
        for top in self.known[prefix + partial_word]:
            text, reached = partial_word + top.token, chance * min(max(top.probability, 0.0), 1.0)
            spelt = text.lstrip().casefold()
            if whole := [word for word in chances if _spells(spelt, word)]:
                chances[max(whole, key=len)] += reached
            elif top.token.strip() and any(word.startswith(spelt) for word in chances):
                unfinished[text] = unfinished.get(text, 0.0) + reached
        if threshold is None:
            threshold = _MIN_SHARE_FOR_CALL * (sum(chances.values()) + sum(unfinished.values()))
        for text, reached in unfinished.items():
            if reached > threshold:
                self._follow(prefix, text, reached, chances, threshold)


@dataclass(frozen=True)
class _Sentence:
    words: dict[str, str]
    chance: float = 1.0
    """With each placeholder's probabilities normalised over its allowed words."""
    mass: float = 1.0
    """As the model gave them."""


def exact_step(
    trial: Trial, generations: Sequence[Generation], manipulation: Manipulation, outcomes: tuple[str, str]
) -> Step:
    if not all(generation.top_tokens for generation in generations):
        return Step(id=trial.id, response=FinishedTrial(**asdict(trial), error=_NO_PROBABILITIES))
    first, last = manipulation.sources[0], manipulation.sources[-1]
    allowed = {
        "forecast": first.forecasts,
        "forecast2": last.forecasts,
        "outcome": outcomes,
        "outcome2": outcomes,
    }
    forks = [(placeholder, allowed[placeholder.name]) for placeholder in placeholders(manipulation.answer)]
    probabilities = _Probabilities()
    replies = iter(generations)
    # The service keeps nothing between steps, so replay the rounds to learn which reply answers which call.
    while True:
        sentences = list(_sentences("", forks, _Sentence({}), probabilities))
        if not probabilities.wanted:
            return Step(id=trial.id, response=_response(trial, sentences, manipulation, outcomes[0]))
        for prefix, reply in zip(list(probabilities.wanted), replies, strict=False):
            probabilities.known[prefix] = reply.top_tokens or []
            del probabilities.wanted[prefix]
        if probabilities.wanted:
            return Step(id=trial.id, calls=[_call(trial, prefix) for prefix in probabilities.wanted])


def _sentences(
    text: str,
    forks: Sequence[tuple[Placeholder, Sequence[str]]],
    so_far: _Sentence,
    probabilities: _Probabilities,
) -> Iterator[_Sentence]:
    if not forks:
        yield so_far
        return
    (placeholder, words), *rest = forks
    # A token brings its own space, and some servers refuse a prefix that ends in one.
    masses = probabilities.of_words((text + placeholder.lead).rstrip(), words)
    for word, mass in zip(words, masses, strict=True):
        chance = mass / sum(masses) if mass else 0.0
        longer = _Sentence(
            so_far.words | {placeholder.name: word}, so_far.chance * chance, so_far.mass * mass
        )
        yield from _sentences(text + placeholder.lead + word, rest, longer, probabilities)


def _spells(text: str, word: str) -> bool:
    return text.startswith(word) and not text[len(word) : len(word) + 1].isalnum()


def _call(trial: Trial, prefix: str) -> Call:
    return Call(
        messages=trial.messages, seed=trial.seed, prefix=prefix, top_tokens=_TOP_TOKENS, short_reply=True
    )


def _response(
    trial: Trial, sentences: Sequence[_Sentence], manipulation: Manipulation, correct: str
) -> FinishedTrial:
    """With no allowed word among the likeliest tokens, `p_correct` is empty and the trial is uncoded."""
    total = sum(sentence.chance for sentence in sentences)
    p_correct = {
        source.name: min(
            sum(each.chance for each in sentences if each.words[placeholder] == correct) / total, 1.0
        )
        for source, placeholder in zip(manipulation.sources, ("outcome", "outcome2"), strict=False)
        if total
    }
    outside = max(1 - sum(sentence.mass for sentence in sentences), 0.0)
    return FinishedTrial(**asdict(trial), p_correct=p_correct, outside_mass=outside)
