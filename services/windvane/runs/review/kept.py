"""Gives a run's new marks the grades that people gave to identical replies in its series."""

from collections.abc import Sequence

from windvane.runs.backend import JobContext
from windvane.runs.review.grades import as_grade, item_hashes, set_grade
from windvane.runs.store import kept_grades
from windvane_api.marks import Marks
from windvane_api.responses import ContentResponse


async def apply_kept_grades(context: JobContext, answers: Sequence[tuple[ContentResponse, Marks]]) -> None:
    db, run = context.backend.db, context.run
    if not await kept_grades.any_for(db, run, context.series):
        return
    hashes = [item_hashes(context.trials, response, marks) for response, marks in answers]
    kept = await kept_grades.find(db, run, context.series, {each for own in hashes for each in own.values()})
    for (response, marks), own in zip(answers, hashes, strict=True):
        found = [(kept[hashed], item) for item, hashed in own.items() if hashed in kept]
        for grade, item in sorted(found, key=lambda each: each[0].created_at):
            if as_grade(marks, item).by != "person":
                reason = f"A person gave this grade to an identical reply in {grade.run_id}."
                set_grade(response, marks, item, grade.correct, reason, grade.created_at, grade.by)
