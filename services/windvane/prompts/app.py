"""The prompts service: designs into trials, and files into documents and questions. It keeps no state."""

import asyncio

from litestar import post
from litestar.params import JSONBody

from windvane.chassis.pagination import DEFAULT_LIMIT, Cursor, Limit, cursor_offset
from windvane.chassis.service import Service
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane.formats.pdf.reader import PdfReader
from windvane.prompts import file_routes
from windvane.prompts.content import routes as content
from windvane.prompts.credibility import routes as credibility
from windvane.prompts.pages import trial_page
from windvane_api.trials import TrialPage, TrialsRequest


@post("/v1/prompts", operation_id="listTrials", status_code=200)
async def list_trials(
    data: JSONBody[TrialsRequest], limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> TrialPage:
    """Turn a design into trials: prompts, with the labels that scoring takes back.

    The same design and seed always give the same trials. No model is called.
    """
    return await asyncio.to_thread(trial_page, data, cursor_offset(cursor), limit)


def service(settings: Settings) -> Service:
    gateway = ServiceClient(settings, "gateway")
    return Service(
        name="prompts",
        routes=[list_trials, *content.ROUTES, *credibility.ROUTES, *file_routes.ROUTES],
        dependencies={"gateway": gateway, "pdf_reader": PdfReader()},
        lifespan=lambda: gateway,
    )
