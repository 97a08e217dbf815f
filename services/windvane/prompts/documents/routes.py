"""The route that reads documents."""

import asyncio
import re
from typing import Any

from litestar import Request, post

from windvane.chassis.openapi import described
from windvane.chassis.service import Given
from windvane.prompts.documents.pdf import PdfReader
from windvane.prompts.documents.text import read_text
from windvane_api.questions import Document

# A PDF may have stray bytes ahead of its header, and a text may mention that header.
_PDF = re.compile(rb"\A\s*%PDF|%PDF-\d\.\d\s*[\r\n]\s*(?:%|\d+ \d+ obj)")


@post(
    "/v1/documents/read",
    operation_id="readDocument",
    status_code=200,
    opt=described(request={"application/octet-stream": bytes}),
)
async def read_document(request: Request[Any, Any, Any], pdf_reader: Given[PdfReader]) -> Document:
    """Read the text of a PDF, text or Markdown file, page by page.

    The body is the file, and its bytes decide the format. A PDF that cannot be read is refused with the
    code `document_scanned`, `document_encrypted`, `document_damaged`, `document_garbled` or `document_empty`.
    """
    data = await request.body()
    if _PDF.search(data[:1024]):
        return await pdf_reader.read(data)
    return await asyncio.to_thread(read_text, data)


ROUTES = [read_document]
