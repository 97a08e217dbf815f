"""A study with corrected answer keys or a new analysis. What the models were asked cannot change."""

from msgspec.structs import replace

from windvane_api.designs import ContentDesign, Design
from windvane_api.problems import invalid
from windvane_api.questions import Question
from windvane_api.runs import Rescore
from windvane_api.studies import Study


def revised(study: Study, changes: Rescore) -> Study:
    design = _with_keys(study.design, changes.questions) if changes.questions else study.design
    try:
        return replace(study, design=design, analysis=changes.analysis or study.analysis)
    except ValueError as error:
        raise invalid(f"{error}.") from None


def _with_keys(design: Design, corrected: list[Question]) -> ContentDesign:
    if not isinstance(design, ContentDesign):
        raise invalid("`questions`: a credibility study has none. Send only `analysis`, or nothing.")
    questions = {question.id: question for question in design.questions}
    for position, new in enumerate(corrected):
        place = f"`questions[{position}]`"
        asked = questions.get(new.id)
        if asked is None:
            raise invalid(f"{place}: the run has no question {new.id!r}. Use the id of one that it asked.")
        if changed := _changed_prompt(asked, new):
            raise invalid(
                f"{place}: the `{changed}` of {new.id!r} is not what the models were shown. Only expected "
                "answers and groups can be corrected. To ask something else, start a new run."
            )
        questions[new.id] = replace(asked, parts=new.parts, group=new.group or asked.group)
    return replace(design, questions=list(questions.values()))


def _changed_prompt(asked: Question, new: Question) -> str | None:
    if new.text != asked.text:
        return "text"
    if new.context not in (None, asked.context):
        return "context"
    return None if _options(new) == _options(asked) else "options"


def _options(question: Question) -> list[list[str]]:
    return [part.options for part in question.parts if part.options]
