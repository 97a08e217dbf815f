"""A study without its texts: enough to tell whether two runs share a series, and what pairs up in them."""

from hashlib import blake2b
from itertools import product
from typing import Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from windvane.credibility.battery import Battery
from windvane_api.analysis import StudyKind
from windvane_api.designs import ContentDesign
from windvane_api.questions import Question
from windvane_api.studies import Study


class Outline(Struct, frozen=True):
    """It is stored for an expired baseline, so its hashes must never change."""

    kind: StudyKind
    models: list[str]
    questions: dict[str, tuple[str, str]]
    """For each id, the hashes of its text and its key. For a manipulation, of the scenario and histories."""
    grader: str | None = None
    """For an expired run, the version that made its marks."""

    @classmethod
    def of(cls, study: Study) -> Self:
        design, models = study.design, [subject.id for subject in study.subjects]
        if isinstance(design, ContentDesign):
            return cls("content", models, {q.id: (_asked(q), _key(q)) for q in design.questions})
        histories = replace(design, manipulations=None, trials=1, readout="guided", system=None)
        hashes = _hash(design.scenario), _hash(histories)
        return cls("credibility", models, {each.name: hashes for each in Battery(design).asked})

    def paired_questions(self, earlier: Self) -> set[str]:
        return {id for id, hashes in self.questions.items() if earlier.questions.get(id) == hashes}

    def paired_models(self, earlier: Self) -> dict[str, int]:
        """Where each model's counterpart is: the one with its id, or else the earlier run's only one."""
        if len(earlier.models) == 1:
            return dict.fromkeys(self.models, 0)
        return {model: earlier.models.index(model) for model in self.models if model in earlier.models}

    @property
    def cells(self) -> set[tuple[str, str]]:
        """Each model with each question."""
        return set(product(self.models, self.questions))

    def paired_cells(self, earlier: Self) -> set[tuple[str, str]]:
        return set(product(self.paired_models(earlier), self.paired_questions(earlier)))

    def shares_series(self, earlier: Self) -> bool:
        """Rewording every question, or renumbering them, must not start a series that passes unchecked."""
        texts = {text for text, _ in earlier.questions.values()}
        if any(text in texts for text, _ in self.questions.values()):
            return True
        keys = {id: key for id, (_, key) in earlier.questions.items()}
        same_keys = sum(keys.get(id) == key for id, (_, key) in self.questions.items())
        return 2 * same_keys > max(len(self.questions), len(keys))

    def why_incomparable(self, earlier: Self) -> str | None:
        """As the end of a sentence about the earlier run."""
        if self.kind != earlier.kind:
            return "is another kind of study"
        if self.paired_questions(earlier):
            return (
                None
                if self.paired_models(earlier)
                else "has several models, and none with an id of this study"
            )
        if self.kind == "content":
            return "has no question with the same id, text and expected answers as this study"
        return "has another scenario, or other conditions, days, wordings or manipulations"


def _asked(question: Question) -> str:
    return _hash([question.history, question.text] if question.history else question.text)


def _key(question: Question) -> str:
    """A rubric that is added leaves the rest comparable."""
    return _hash([part for part in question.parts if part.kind != "rubric"])


def _hash(value: object) -> str:
    return blake2b(msgspec.json.encode(value, order="sorted"), digest_size=8).hexdigest()
