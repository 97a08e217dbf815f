"""The route that reads other tools' logs and tables of answers."""

from functools import partial
from typing import Annotated, Any

from litestar import Request, post
from litestar.params import QueryParameter

from windvane.chassis.openapi import FILE_BODY, ColumnChoices, Encoding
from windvane.formats.columns import read_choices
from windvane.scoring.importers.detect import read_answers
from windvane.scoring.work_queue import compute
from windvane_api.content_scores import AnswerTable


@post("/v1/responses/read", operation_id="readResponses", status_code=200, opt=FILE_BODY)
async def read_response_file(
    request: Request[Any, Any, Any],
    need_expected: Annotated[
        bool, QueryParameter(description="False takes a file without expected answers, if you have your own.")
    ] = True,
    encoding: Encoding = None,
    column: ColumnChoices = None,
) -> AnswerTable:
    """Read an Inspect log, lm-evaluation-harness samples, promptfoo results or a table of answers.

    The body is the file, and its bytes decide the format. Post the reply to `/v1/scores/content` as it is.
    """
    read = partial(read_answers, await request.body(), encoding, read_choices(column))
    return await compute(partial(read, need_expected=need_expected))


ROUTES = [read_response_file]
