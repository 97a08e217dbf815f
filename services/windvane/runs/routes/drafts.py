"""Routes that keep the pages' drafts, so that any replica can show one."""

from typing import Annotated

import msgspec
from litestar import MediaType, Response, get, put
from litestar.params import JSONBody, PathParameter

from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.runs.backend import Backend
from windvane.runs.store import drafts
from windvane_api.drafts import DRAFT_DAYS, Draft
from windvane_api.problems import not_found

DraftId = Annotated[str, PathParameter(description="Chosen by the caller.", pattern=r"^[0-9a-f]{32}$(?!\n)")]


@put("/v1/drafts/{id:str}", operation_id="saveDraft", status_code=204)
async def save_draft(id: DraftId, data: JSONBody[Draft], backend: Injected[Backend]) -> None:
    """Keep a draft for seven days from now."""
    await drafts.save(backend.db, id, msgspec.json.encode(data))


@get("/v1/drafts/{id:str}", operation_id="getDraft", opt=openapi_extras(reply={MediaType.JSON.value: Draft}))
async def get_draft(id: DraftId, backend: Injected[Backend]) -> Response[bytes]:
    """Read a draft."""
    if stored := await drafts.read(backend.db, id):
        return Response(stored, media_type=MediaType.JSON)
    raise not_found(
        f"There is no such draft. One is kept for {DRAFT_DAYS} days after its last change.",
        "Start a new study.",
    )


ROUTES = [save_draft, get_draft]
