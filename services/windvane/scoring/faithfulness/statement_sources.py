"""What each statement of a request is held against: its own context, or else the document."""

from collections.abc import Iterator
from functools import lru_cache

from windvane.formats.contexts import join_context
from windvane.scoring.faithfulness.source import Source, document_source
from windvane_api.grading import FaithfulnessRequest, Statement
from windvane_api.questions import Document, require_within_limit


def with_sources(request: FaithfulnessRequest) -> Iterator[tuple[Statement, Source]]:
    pages = tuple(request.document.pages) if request.document else ()
    context_source = lru_cache(maxsize=16)(Source)
    for response in request.responses:
        if response.context is None:
            yield response, document_source(pages)
        else:
            context = (
                response.context if isinstance(response.context, str) else join_context(response.context)
            )
            require_within_limit(Document(pages=[context]))
            yield response, context_source((context,))
