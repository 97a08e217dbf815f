"""A content result's warnings: what a reader should know before trusting it."""

from collections.abc import Iterator, Sequence

import numpy as np

from windvane.scoring.content.answer_arrays import ABSENT, Answers, select
from windvane.scoring.content.collector import ModelRecord
from windvane.scoring.content.group_scores import count_outcomes
from windvane.scoring.content.stability import varies
from windvane.scoring.warnings import join_names, model_change_warnings, serving_warnings
from windvane_api.content_scores import ContentComparison


def model_warnings(model: str, record: ModelRecord, answers: Answers) -> Iterator[str]:
    counts = count_outcomes(answers)
    if counts.failed:
        yield (
            f"{model}: {counts.failed:,} of {len(answers.rows):,} calls failed and are left out. "
            "`failure_bounds` shows how far they could move each figure."
        )
    if counts.truncated:
        yield (
            f"{model}: {counts.truncated:,} of {counts.graded:,} replies were truncated at the token limit, "
            "and are graded as they stand. Raise `max_tokens`."
        )
    if counts.judge_failed:
        yield (
            f"{model}: the judge gave no verdict on {counts.judge_failed:,} of the parts sent to it. "
            "They keep the rules' unsure grades."
        )
    if unjudged := int(answers.rows["claims_unjudged"].sum()):
        yield f"{model}: the judge gave no verdict on {unjudged:,} claims, which keep the lexical checker's."
    if unasked := np.count_nonzero(answers.total(answers.rows) == 0):
        yield f"{model}: there is no response to {unasked:,} of the {len(answers.parts):,} questions."
    yield from serving_warnings(model, record.served_models, record.refused_params)
    if len(record.checkers) > 1:
        yield f"{model}: faithfulness mixes two checkers, {join_names(record.checkers)}."
    if record.has_temperature:
        yield from _identical_repeats(model, answers)


def unchecked_claims_warnings(model: str, record: ModelRecord) -> Iterator[str]:
    """For a request that has a document, and so expects every answer to be held against it."""
    if record.unchecked:
        yield (
            f"{model}: faithfulness leaves out {record.unchecked:,} of the answers, whose claims were never "
            "checked. Send their `text`, or `marks` for which /v1/grades was given the `document`."
        )


def earlier_run_warnings(model: str, record: ModelRecord, earlier: ModelRecord) -> Iterator[str]:
    yield from model_change_warnings(model, record.served_models, earlier.served_models)
    if record.checkers and earlier.checkers and record.checkers != earlier.checkers:
        yield f"{model}: the earlier run used another checker, so faithfulness is not comparable."


def comparison_warnings(model: str, baseline: str, comparisons: Sequence[ContentComparison]) -> Iterator[str]:
    """`comparisons` are those of this pair over all questions."""
    if not comparisons:
        yield f"{model} is not compared with {baseline}: no question has a score from both."
    elif left_out := max(comparison.left_out for comparison in comparisons):
        yield (
            f"{model} is compared with {baseline} on the questions that both answered, "
            f"which leaves out {left_out:,}."
        )


def _identical_repeats(model: str, answers: Answers) -> Iterator[str]:
    rows = select(answers.rows, (answers.rows["variant"] == 0) & (answers.rows["text"] != ABSENT))
    repeated = answers.total(rows) > 1
    identical = np.count_nonzero(repeated & ~varies(answers, rows, "text"))
    # A sure model repeats a short answer now and then. A fixed seed or a cache does it throughout.
    if identical and 2 * identical >= repeated.sum():
        yield (
            f"{model}: the repeats came back identical for {identical:,} of {repeated.sum():,} questions. "
            "If a fixed seed, a cache or a temperature of 0 is the cause, they are one answer counted "
            "several times, and agreement and `on_these_questions` claim too much."
        )
