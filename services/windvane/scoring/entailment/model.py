"""The model as graders use it: loaded when first needed, off the event loop, and never asked twice."""

import asyncio
import re
import threading
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import anyio

from windvane.scoring.work_queue import compute, map_on_cores

if TYPE_CHECKING:
    from windvane.scoring.entailment.deberta import Deberta

_DIGIT = re.compile(r"[^\D0-9]")
_LONG_PAIR_BYTES = 800
_REMEMBERED_PAIRS = 100_000  # About 30 MB.


class Probabilities(NamedTuple):
    """That the premise bears the hypothesis out, leaves it open or rules it out. They add up to 1."""

    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel:
    """Raises a `ProblemError` that says what to do if it is needed and cannot be had."""

    def __init__(self, models_dir: Path | None) -> None:
        self._models_dir = models_dir
        self._long_pair = anyio.Lock()  # Such a pair takes over 100 MB.
        self._waiting = anyio.Lock()  # So that those who wait for the loading take one thread between them.
        self._loading = threading.Lock()
        self._network: Deberta | None = None
        self._remembered: dict[bytes, Probabilities] = {}

    async def load(self) -> None:
        """Ahead of its use, to learn whether it can be had."""
        if self._network is None:
            async with self._waiting:
                await asyncio.to_thread(self._load)  # Not in the queue: a download needs no core.

    async def predict(self, pairs: Iterable[tuple[str, str]]) -> list[Probabilities]:
        """For each premise and hypothesis. The cost grows with their length: see docs/benchmarks.md."""
        pairs = list(pairs)
        distinct = list(dict.fromkeys(pairs))
        found = dict(zip(distinct, await map_on_cores(self._predict, distinct), strict=True))
        return [found[pair] for pair in pairs]

    async def _predict(self, pair: tuple[str, str]) -> Probabilities:
        # The model takes ٣ and 3 for different numbers.
        premise, hypothesis = (_DIGIT.sub(lambda digit: str(int(digit[0])), each) for each in pair)
        key = blake2b(ascii((premise, hypothesis)).encode(), digest_size=16).digest()
        if (known := self._remembered.get(key)) is not None:
            return known
        await self.load()
        is_long = len("".join(pair).encode(errors="replace")) > _LONG_PAIR_BYTES
        async with self._long_pair if is_long else nullcontext():
            return await compute(self._compute, key, premise, hypothesis)

    def _compute(self, key: bytes, premise: str, hypothesis: str) -> Probabilities:
        if (known := self._remembered.get(key)) is None:  # Another request may have asked meanwhile.
            known = Probabilities(*self._load().probabilities(premise, hypothesis))
            if len(self._remembered) >= _REMEMBERED_PAIRS:
                self._remembered = {}
            self._remembered[key] = known
        return known

    def _load(self) -> "Deberta":
        with self._loading:
            if self._network is None:
                # Imported here, so that a study of numbers and options pays for none of it.
                from windvane.scoring.entailment.deberta import Deberta
                from windvane.scoring.entailment.files import fetch

                files = fetch(self._models_dir)
                self._network = Deberta(files["model.safetensors"], files["tokenizer.json"])
            return self._network


shared_model = cache(EntailmentModel)
"""The process's one copy."""
