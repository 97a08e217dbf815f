"""The routes that read documents and question files."""

import asyncio
from typing import Any

from litestar import Request, post

from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.formats.documents import is_pdf, read_text
from windvane.formats.pdf.reader import PdfReader
from windvane.formats.questions import read_questions
from windvane_api.questions import Document, QuestionTable

_TAKES_A_FILE = openapi_extras(request={"application/octet-stream": bytes})


@post("/v1/documents/read", operation_id="readDocument", status_code=200, opt=_TAKES_A_FILE)
async def read_document(request: Request[Any, Any, Any], pdf_reader: Injected[PdfReader]) -> Document:
    """Read the text of a PDF, text or Markdown file, page by page.

    The body is the file, and its bytes decide the format. A PDF that cannot be read is refused with the
    code `document_scanned`, `document_encrypted`, `document_damaged`, `document_garbled` or `document_empty`.
    """
    data = await request.body()
    return await (pdf_reader.read(data) if is_pdf(data) else asyncio.to_thread(read_text, data))


@post("/v1/questions/read", operation_id="readQuestions", status_code=200, opt=_TAKES_A_FILE)
async def read_question_file(request: Request[Any, Any, Any]) -> QuestionTable:
    """Read questions from a CSV, TSV, XLSX, JSON, JSONL or YAML file.

    The body is the file, and its bytes decide the format. A table has one row for each part, with the
    columns `id`, `question` and `expected`.
    """
    return QuestionTable(questions=await asyncio.to_thread(read_questions, await request.body()))


ROUTES = [read_document, read_question_file]
