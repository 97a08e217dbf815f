"""Sees that a server cut a prompt without saying so, from the tokens that it counted for other prompts."""

from collections import Counter, deque
from functools import cached_property
from itertools import pairwise
from statistics import median

from windvane.chassis.messages import utf8_length
from windvane.gateway.limits.model_queue import CHARACTERS_PER_TOKEN

_REMEMBERED_PROMPTS = 16
_MIN_CHARACTERS = 200  # A shorter prompt's tokens are mostly its chat template's.
_MIN_CONTEXT_TOKENS = 500
_MIN_BYTES_PER_TOKEN = 2.5  # A count above this rate leaves no room for a cut.
_TEMPLATE_TOKENS = 16
_SAMPLE_PIECES, _PIECE_CHARACTERS = 32, 128

# Tokens per character depend on the kind of text. So only texts that are alike are compared, and the
# shortfall that passes for chance grows with their difference.
_MIN_LIKENESS = 0.7
_CHANCE_SHORTFALL = 0.06
_SHORTFALL_PER_DIFFERENCE = 0.7

# So many questions about one document, this far apart in length, do not have one count by chance.
_PLATEAU_PROMPTS, _PLATEAU_WORDS = 4, 6


class CountedPrompt:
    """A prompt's size, an even sample of its text, and the tokens that the server counted."""

    def __init__(self, text: str, tokens: int) -> None:
        self.tokens = tokens
        self.characters = len(text)
        self._bytes = utf8_length(text)
        # Scripts without spaces take two more bytes for each character, which counts as a word.
        self.words = 1 + text.count(" ") + text.count("\n") + (self._bytes - len(text)) // 2
        self._sample = text
        if (step := len(text) // _SAMPLE_PIECES) > _PIECE_CHARACTERS:
            self._sample = "".join(text[at : at + _PIECE_CHARACTERS] for at in range(0, len(text), step))

    @property
    def may_be_cut(self) -> bool:
        return _MIN_CONTEXT_TOKENS <= self.tokens <= self._bytes / _MIN_BYTES_PER_TOKEN

    def times_as_long_as(self, other: "CountedPrompt") -> float:
        """At least. Longer words, such as "incorrect" for "correct", need not take more tokens."""
        return min(self.characters / other.characters, self.words / other.words)

    def likeness(self, other: "CountedPrompt") -> float:
        """The overlap of their distributions of character pairs, from 0 to 1."""
        return sum(min(share, other._pair_shares.get(pair, 0)) for pair, share in self._pair_shares.items())

    @cached_property
    def _pair_shares(self) -> dict[tuple[str, str], float]:
        pairs = Counter(pairwise(self._sample.translate(str.maketrans("123456789", "0" * 9))))
        return {pair: count / (len(self._sample) - 1) for pair, count in pairs.items()}


class TokenCounts:
    """What one model's server has counted so far."""

    def __init__(self) -> None:
        self._recent: deque[CountedPrompt] = deque(maxlen=_REMEMBERED_PROMPTS)
        self._most = 0
        self._overhead = float("inf")  # What the server adds to each prompt, such as a system prompt.
        self._ceiling = 0  # The count that it gives for every prompt that it cuts.

    def shows_cut(self, prompt: CountedPrompt) -> bool:
        """Whether this prompt was cut. If not, its count is remembered."""
        # Servers cut to their context or to half of it, so never far below a count that they have given.
        if prompt.may_be_cut and prompt.tokens > 0.45 * self._most:
            if prompt.tokens == self._most and self._is_on_plateau(prompt):
                self._ceiling = prompt.tokens
            if prompt.tokens == self._ceiling == self._most or self._falls_short(prompt):
                return True
        self._most = max(self._most, prompt.tokens)
        self._overhead = min(self._overhead, prompt.tokens - prompt.characters / CHARACTERS_PER_TOKEN)
        if prompt.characters >= _MIN_CHARACTERS and not any(
            (each.characters, each.tokens) == (prompt.characters, prompt.tokens) for each in self._recent
        ):
            self._recent.append(prompt)
        return False

    def _is_on_plateau(self, prompt: CountedPrompt) -> bool:
        """Cut prompts have one count, whatever their lengths. This shows even where none is whole."""
        lengths = {each.words for each in (*self._recent, prompt) if each.tokens == prompt.tokens}
        if min(lengths) < (1 - _CHANCE_SHORTFALL) * max(lengths):
            return True
        counts = {each.tokens for each in self._recent if each.words >= min(lengths)}
        spread = max(lengths) - min(lengths)
        return len(counts) == 1 and len(lengths) >= _PLATEAU_PROMPTS and spread >= _PLATEAU_WORDS

    def _falls_short(self, prompt: CountedPrompt) -> bool:
        overhead = max(1.5 * self._overhead, _TEMPLATE_TOKENS)  # Too low a guess would fail whole prompts.
        # A prompt of about the same length may be cut as well.
        expected = {
            each: overhead + (each.tokens - overhead) * growth
            for each in self._recent
            if (growth := prompt.times_as_long_as(each)) > 1 + _CHANCE_SHORTFALL
        }
        if prompt.tokens >= (1 - _CHANCE_SHORTFALL) * max(expected.values(), default=0):
            return False  # This spares most calls the comparison of texts.
        least = [
            tokens * (1 - _CHANCE_SHORTFALL - _SHORTFALL_PER_DIFFERENCE * (1 - likeness))
            for each, tokens in expected.items()
            if (likeness := prompt.likeness(each)) >= _MIN_LIKENESS
        ]
        return bool(least) and prompt.tokens < median(least)
