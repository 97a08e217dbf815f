"""The routes that read documents and question files."""

import asyncio
from typing import Any

from litestar import Request, post
from litestar.datastructures import UploadFile

from windvane.chassis.openapi import FILE_BODY, ColumnChoices, Encoding
from windvane.chassis.service import Injected
from windvane.formats.columns import read_choices
from windvane.formats.corpus import CorpusFile, read_corpus, read_upload
from windvane.formats.pdf.reader import PdfReader
from windvane.formats.questions import read_question_table
from windvane.formats.text import codec_name
from windvane_api.questions import Document, QuestionTable


@post("/v1/documents/read", operation_id="readDocument", status_code=200, opt=FILE_BODY)
async def read_document_file(
    request: Request[Any, Any, Any], pdf_reader: Injected[PdfReader], encoding: Encoding = None
) -> Document:
    """Read the text of a PDF, DOCX, HTML, Markdown or text file page by page, or a corpus of them.

    The body is the file, and its bytes decide the format. A corpus is a ZIP archive, or a multipart form
    with its files. A file that cannot be read is refused with the code `document_scanned`,
    `document_encrypted`, `document_damaged`, `document_garbled` or `document_empty`. In a corpus it is left
    out, and named in `warnings`.
    """
    encoding = encoding and codec_name(encoding)
    if request.content_type[0] != "multipart/form-data":
        return await read_upload(await request.body(), encoding, pdf_reader)
    uploads = (each for _, each in (await request.form()).multi_items() if isinstance(each, UploadFile))
    return await read_corpus([CorpusFile(each.filename, each.read) for each in uploads], encoding, pdf_reader)


@post("/v1/questions/read", operation_id="readQuestions", status_code=200, opt=FILE_BODY)
async def read_question_file(
    request: Request[Any, Any, Any], encoding: Encoding = None, column: ColumnChoices = None
) -> QuestionTable:
    """Read questions from a CSV, TSV, XLSX, JSON, JSONL or YAML file.

    The body is the file, and its bytes decide the format. A table has one row for each part, with the
    columns `question` and `expected`, or what Ragas, DeepEval, promptfoo, SQuAD, GSM8K or TruthfulQA
    call them.
    """
    return await asyncio.to_thread(read_question_table, await request.body(), encoding, read_choices(column))


ROUTES = [read_document_file, read_question_file]
