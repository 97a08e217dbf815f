"""The wordings of a question: its own, then light variants that ask the same thing."""

from collections import deque
from collections.abc import Iterator
from itertools import chain
from random import Random
from typing import NamedTuple

from windvane.chassis.seeds import derive_seed
from windvane.prompts.content.masking import holds_code, mask_literals
from windvane.prompts.content.perturbations import WordPerturber, layout_variants
from windvane.prompts.content.phrasebook import phrasebook_for
from windvane_api.questions import Question


class Wording(NamedTuple):
    kind: str | None  # None for the original.
    text: str


def wordings(question: Question, language: str, seed: int) -> Iterator[Wording]:
    """The original, the user's rewordings, a model's paraphrases, then generated variants without end.

    No two are the same. `language` applies if the question names none.
    """
    yield Wording(None, question.text)
    seen = {hash(question.text.strip()), hash("")}  # Hashes, since a question can be very long.
    for wording in chain(
        (Wording("rewording", text) for text in question.rewordings),
        (Wording("paraphrase", text) for text in question.paraphrases),
        _generated(question, question.language or language, seed),
    ):
        if (key := hash(wording.text.strip())) not in seen:
            seen.add(key)
            yield wording


def _generated(question: Question, language: str, seed: int) -> Iterator[Wording]:
    """The kinds take turns in a seeded order. A variant is of one kind, so that a loss has one cause."""
    random = Random(derive_seed(seed, "variants", question.id))
    kinds = list(_kinds(question, language, random).items())
    random.shuffle(kinds)
    turns = deque(kinds)
    original = question.text.strip()
    while True:
        kind, texts = turns.popleft()
        if text := next((text for text in texts if text != original), None):
            turns.append((kind, texts))
            yield Wording(kind, text)


def _kinds(question: Question, language: str, random: Random) -> dict[str, Iterator[str]]:
    """The kinds of variant that are safe for this question."""
    text = question.text.strip()
    masked = mask_literals(text, (option for part in question.parts for option in part.options))
    kinds = {"layout": layout_variants(text, masked, random)}
    phrasebook = phrasebook_for(language)
    if phrasebook is None or not phrasebook.fits(masked):
        return kinds
    kinds["frame"] = _framed(text, phrasebook.frames, random)
    if holds_code(masked) or phrasebook.about_wording.search(masked.lower()):
        return kinds
    perturber = WordPerturber(text, masked, phrasebook, random)
    return kinds | {
        "word_order": perturber.word_orders(),
        "synonym": perturber.synonyms(),
        "case": perturber.cases(),
        "typo": perturber.typos(),
    }


def _framed(text: str, frames: list[str], random: Random) -> Iterator[str]:
    gap = " " if text[:1].isalpha() and "\n" not in text else "\n"
    for frame in random.sample(frames, len(frames)):
        yield frame + gap + text
