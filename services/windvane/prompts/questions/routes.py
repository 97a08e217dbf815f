"""The route that reads question files."""

import asyncio
from typing import Any

from litestar import Request, post

from windvane.chassis.openapi import described
from windvane.prompts.questions.reading import read_questions
from windvane_api.questions import QuestionTable


@post(
    "/v1/questions/read",
    operation_id="readQuestions",
    status_code=200,
    opt=described(request={"application/octet-stream": bytes}),
)
async def read_question_file(request: Request[Any, Any, Any]) -> QuestionTable:
    """Read questions from a CSV, TSV, XLSX, JSON, JSONL or YAML file.

    The body is the file, and its bytes decide the format. A table has one row for each part, with the
    columns `id`, `question` and `expected`.
    """
    return QuestionTable(questions=await asyncio.to_thread(read_questions, await request.body()))


ROUTES = [read_question_file]
