"""What a rescore may change in a study: its answer keys, and its analysis."""

from msgspec.structs import replace

from windvane.runs.outline import Outline
from windvane_api.designs import ContentDesign, Design
from windvane_api.problems import invalid
from windvane_api.questions import Question, require_usable_groups
from windvane_api.runs import Rescore
from windvane_api.studies import Study


def revised_study(study: Study, changes: Rescore) -> Study:
    """What the models were asked cannot change."""
    design = _with_keys(study.design, changes.questions) if changes.questions else study.design
    if changes.questions and isinstance(design, ContentDesign):
        require_usable_groups(design.questions)
    if changes.rubrics is not None and isinstance(design, ContentDesign):
        design = replace(design, rubrics=changes.rubrics)
    # The order of the questions and the looks have happened, whatever the new analysis says.
    analysis = replace(changes.analysis or study.analysis, stop_early=study.analysis.stop_early)
    return replace(study, design=design, analysis=analysis)


def _with_keys(design: Design, corrected: list[Question]) -> ContentDesign:
    if not isinstance(design, ContentDesign):
        raise invalid(
            "a credibility study has none.", "Send only `analysis`, or nothing.", path=("questions",)
        )
    questions = {question.id: question for question in design.questions}
    for position, new in enumerate(corrected):
        path = ("questions", position)
        asked = questions.get(new.id)
        if asked is None:
            raise invalid(
                f"the run has no question {new.id!r}.", "Use the id of one that it asked.", path=path
            )
        if changed := _changed_prompt(asked, new):
            raise invalid(
                f"the `{changed}` of {new.id!r} is not what the models were shown.",
                "Only expected answers and groups can be corrected. To ask something else, start a new run.",
                path=path,
            )
        questions[new.id] = replace(
            asked, parts=new.parts, group=new.group or asked.group, evidence=new.evidence or asked.evidence
        )
    return replace(design, questions=list(questions.values()))


def _changed_prompt(asked: Question, new: Question) -> str | None:
    if new.text != asked.text:
        return "text"
    if new.history not in ([], asked.history):
        return "history"
    if new.context not in (None, asked.context):
        return "context"
    return None if _options(new) == _options(asked) else "options"


def _options(question: Question) -> list[list[str]]:
    return [part.options for part in question.parts if part.options]


def keeps_audit(before: Study, after: Study) -> bool:
    """An audit speaks of one grader on one answer key. A few amended keys change little of that."""
    if (before.analysis.judge, before.analysis.checker) != (after.analysis.judge, after.analysis.checker):
        return False
    old, new = Outline.of(before), Outline.of(after)
    return len(new.paired_questions(old)) >= 0.9 * len(new.questions)
