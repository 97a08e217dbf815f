"""Answers that were made elsewhere, to be kept as a run."""

from typing import Annotated

from msgspec import Meta, field

from windvane_api.analysis import Analysis
from windvane_api.designs import CredibilityDesign
from windvane_api.problems import invalid_value
from windvane_api.questions import Document, Questions, require_within_limit
from windvane_api.responses import StoredResponse
from windvane_api.studies import Tags
from windvane_api.wire import Name, Strict


class KeptResponse(StoredResponse, kw_only=True):
    """An imported run's record of one answer, which is scored from the caller's grades if it has any."""

    grades: Annotated[list[bool] | None, Meta(description="Your own grades, one for each part.")] = None
    audit: Annotated[list[bool] | None, Meta(description="As in `/v1/scores/content`.")] = None
    coded: Annotated[list[bool | None] | None, Meta(description="For credibility, in place of `text`.")] = (
        None
    )


class ImportedResponse(KeptResponse, kw_only=True, forbid_unknown_fields=True):
    """A response as either score route takes it."""

    id: Annotated[str, Meta(description="The run gives it one of its own.")] = ""
    model: Annotated[Name, Meta(description="The subject that answered.")] = "model"


class ImportRequest(Strict, kw_only=True):
    """A scoring request, with a name. As NDJSON: this without its responses, then one response a line."""

    name: Annotated[Name | None, Meta(description="Runs of one name form a series.")] = None
    tags: Tags = {}
    questions: Annotated[Questions | None, Meta(description="Leave them out for a credibility study.")] = None
    responses: Annotated[list[ImportedResponse], Meta(description="The answers.")] = []
    document: Annotated[Document | None, Meta(description="With it, faithfulness is scored too.")] = None
    design: Annotated[CredibilityDesign | None, Meta(description="For credibility, if it is your own.")] = (
        None
    )
    analysis: Annotated[Analysis, Meta(description="Grading, comparisons and gate.")] = field(
        default_factory=Analysis
    )
    warnings: Annotated[list[str], Meta(description="Caveats to pass on, such as an importer's.")] = []

    def __post_init__(self) -> None:
        if self.design and (self.questions or self.document):
            raise invalid_value("`design` is for credibility, and `questions` for content.", "Remove one.")
        require_within_limit(self.document, self.questions or ())
