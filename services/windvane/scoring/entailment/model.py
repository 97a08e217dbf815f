"""The model as graders use it: loaded when first needed, off the event loop, and never asked twice."""

import asyncio
import os
import re
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from windvane.scoring.entailment.deberta import Deberta

_DIGIT = re.compile(r"[^\D0-9]")
_THREADS = min(4, os.cpu_count() or 1)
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
        # Threads of its own, so that a long check leaves the default ones to other requests.
        self._threads = ThreadPoolExecutor(_THREADS, "entailment")
        self._thread_for_long = ThreadPoolExecutor(1, "entailment")  # Such a pair takes over 100 MB.
        self._loading = threading.Lock()
        self._network: Deberta | None = None
        self._remembered: dict[bytes, Probabilities] = {}

    async def load(self) -> None:
        """Ahead of its use, to learn whether it can be had."""
        await asyncio.wrap_future(self._threads.submit(self._load))

    async def predict(self, pairs: Iterable[tuple[str, str]]) -> list[Probabilities]:
        """For each premise and hypothesis. The cost grows with their length: see docs/benchmarks.md."""
        pairs = list(pairs)
        found: dict[tuple[str, str], Probabilities] = {}
        waiting = iter(dict.fromkeys(pairs))

        async def work() -> None:
            # One pair at a time, so that requests take turns and one that is cancelled stops.
            for pair in waiting:
                is_long = len("".join(pair).encode(errors="replace")) > _LONG_PAIR_BYTES
                threads = self._thread_for_long if is_long else self._threads
                found[pair] = await asyncio.wrap_future(threads.submit(self._predict, *pair))

        await asyncio.gather(*(work() for _ in range(_THREADS)))
        return [found[pair] for pair in pairs]

    def _predict(self, premise: str, hypothesis: str) -> Probabilities:
        # The model takes ٣ and 3 for different numbers.
        premise, hypothesis = (
            _DIGIT.sub(lambda digit: str(int(digit[0])), each) for each in (premise, hypothesis)
        )
        key = blake2b(ascii((premise, hypothesis)).encode(), digest_size=16).digest()
        if (known := self._remembered.get(key)) is None:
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
