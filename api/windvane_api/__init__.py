"""Windvane's wire types and its client. The commonest are named here, and the rest in the modules."""

from windvane_api.analysis import Analysis, Rule
from windvane_api.async_client import AsyncClient
from windvane_api.client import Client
from windvane_api.content_scores import ContentResult, ContentScoreRequest
from windvane_api.credibility_scores import CredibilityResult, CredibilityScoreRequest
from windvane_api.designs import ContentDesign, CredibilityDesign
from windvane_api.generations import Params
from windvane_api.problems import Problem, ProblemError
from windvane_api.questions import Document, Part, Question
from windvane_api.responses import ContentResponse, CredibilityResponse
from windvane_api.runs import Run
from windvane_api.studies import Study, Subject

__all__ = [
    "Analysis",
    "AsyncClient",
    "Client",
    "ContentDesign",
    "ContentResponse",
    "ContentResult",
    "ContentScoreRequest",
    "CredibilityDesign",
    "CredibilityResponse",
    "CredibilityResult",
    "CredibilityScoreRequest",
    "Document",
    "Params",
    "Part",
    "Problem",
    "ProblemError",
    "Question",
    "Rule",
    "Run",
    "Study",
    "Subject",
]
