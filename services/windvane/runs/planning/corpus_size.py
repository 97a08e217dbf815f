"""A corpus that a model could not be shown whole."""

from collections.abc import Iterator, Mapping

from windvane.chassis.messages import utf8_length
from windvane_api.designs import ContentDesign
from windvane_api.generations import ModelCard
from windvane_api.problems import ProblemError, invalid
from windvane_api.studies import Study

_BYTES_PER_TOKEN = 5  # More than most text takes, so that nothing which fits is refused.
_LARGEST_USUAL_CONTEXT = 1_000_000


def require_room(study: Study, cards: Mapping[str, ModelCard]) -> None:
    for error in overflows(study, cards):
        raise error


def overflows(study: Study, cards: Mapping[str, ModelCard]) -> Iterator[ProblemError]:
    """One for each model whose calls would fail, or be cut, for the size of the corpus."""
    design = study.design
    if not (isinstance(design, ContentDesign) and design.document and design.document.files):
        return
    if design.passages or all(question.context is not None for question in design.questions):
        return
    tokens = sum(map(utf8_length, design.document.pages)) // _BYTES_PER_TOKEN
    for subject in study.subjects:
        card, template = cards[subject.model], subject.template or design.template
        is_shown = not card.application if template is None else "{context}" in template
        if is_shown and tokens > (card.context_tokens or _LARGEST_USUAL_CONTEXT):
            room = f"its context of {card.context_tokens:,}" if card.context_tokens else "most models take"
            yield invalid(
                f"each prompt to {subject.model} would hold over {tokens:,} tokens, more than {room}.",
                "Set `design.passages`, such as to 8, to send each question only its best passages. If the "
                "model does take this much, state its `context_tokens` in the providers file.",
                code="context_overflow",
                path=("design", "document"),
            )
