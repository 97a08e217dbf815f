"""A study that is still being filled in on the pages."""

from typing import Annotated

from msgspec import Meta

from windvane_api.questions import Document, Question
from windvane_api.studies import Study
from windvane_api.wire import Strict
from windvane_api.writing import WrittenQuestions

DRAFT_DAYS = 7


class Upload(Strict):
    """A file as it was chosen."""

    name: Annotated[str, Meta(description="Its name.")]
    data: Annotated[bytes, Meta(description="Its content.")]


class Draft(Strict, kw_only=True):
    """What a person has entered, right or not, and what was read from their files."""

    fields: Annotated[dict[str, str], Meta(description="The form's fields, as typed.")] = {}
    faults: Annotated[dict[str, list[str]], Meta(description="By field, or under `` for none.")] = {}
    refused: Annotated[
        dict[str, list[Upload]], Meta(description="By field, files that could not be read.")
    ] = {}
    document: Annotated[Document | None, Meta(description="The document that was read.")] = None
    questions: Annotated[list[Question], Meta(description="The questions that were read or written.")] = []
    table_name: Annotated[str, Meta(description="Where they came from.")] = ""
    table_warnings: Annotated[list[str], Meta(description="What was noticed in reading them.")] = []
    written: Annotated[WrittenQuestions | None, Meta(description="How far a writer has come.")] = None
    based_on: Annotated[Study | None, Meta(description="It gives the settings that the form lacks.")] = None
    run: Annotated[str | None, Meta(description="The run that it became. Nothing else is kept then.")] = None
