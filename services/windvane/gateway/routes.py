"""The gateway's own routes."""

from typing import Annotated, Any

from litestar import Request, delete, get, post
from litestar.background_tasks import BackgroundTask
from litestar.params import HeaderParameter, JSONBody, QueryParameter
from litestar.response import Stream

from windvane.chassis import ndjson
from windvane.chassis.decoding import convert
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.gateway.callers import Batch, generate_for
from windvane.gateway.cards import model_card, probe_model
from windvane.gateway.catalogue import Catalogue
from windvane.gateway.jobs import Jobs
from windvane.gateway.recalling import recalled_lines
from windvane.gateway.store import Store
from windvane_api.generations import BatchOutcome, BatchRequest, Generation, GenerationRequest, ModelCard
from windvane_api.wire import Name

CALL_ERRORS = (422, 429, 502, 504)

IdempotencyKey = Annotated[
    str | None,
    HeaderParameter(
        name="Idempotency-Key",
        min_length=1,
        max_length=300,
        description="A repeated key gives the stored generation and no second call.",
    ),
]


@post("/v1/generations", operation_id="generate", status_code=200, opt=openapi_extras(errors=CALL_ERRORS))
async def generate(
    request: Request[Any, Any, Any],
    data: JSONBody[GenerationRequest],
    jobs: Injected[Jobs],
    idempotency_key: IdempotencyKey = None,
) -> Generation:
    """Call a model, within its provider's limits and with retries."""
    return await generate_for(request, jobs, data, idempotency_key)


@post(
    "/v1/generations/batch",
    operation_id="generateBatch",
    status_code=200,
    opt=openapi_extras(reply={ndjson.MEDIA_TYPE: BatchOutcome}),
)
async def generate_batch(
    data: JSONBody[BatchRequest], jobs: Injected[Jobs], store: Injected[Store]
) -> Stream:
    """Make many calls, and get a line for each as it ends.

    Hanging up drops the calls that have not started. Those in flight with an idempotency key are stored.
    """
    if data.replay_only:
        lines = recalled_lines(store, data.requests, keep_alive=data.keep_alive)
        return Stream(lines, media_type=ndjson.MEDIA_TYPE)
    batch = Batch(jobs, data)
    return Stream(batch.lines(), media_type=ndjson.MEDIA_TYPE, background=BackgroundTask(batch.leave))


@get("/v1/model-card", operation_id="getModelCard", opt=openapi_extras(errors=(502,)))
async def get_model_card(
    catalogue: Injected[Catalogue],
    model: Annotated[str, QueryParameter(description="`provider/model`.")],
    probe: Annotated[
        bool,
        QueryParameter(
            description="Also look for a missing key, a server that is down and an unknown model. "
            "This downloads and starts a local model."
        ),
    ] = False,
) -> ModelCard:
    """Read a model's price and limits. No call is paid for."""
    provider, name = catalogue.find(convert(model, Name, "model"))
    if probe:
        await probe_model(provider, name)
    return model_card(provider, name)


@delete("/v1/idempotency-keys", operation_id="forgetIdempotencyKeys")
async def forget_keys(
    store: Injected[Store],
    prefix: Annotated[str, QueryParameter(min_length=1, max_length=300, description="How the keys start.")],
) -> None:
    """Erase the generations stored under some keys, before they expire."""
    await store.forget(convert(prefix, Name, "prefix"))


ROUTES = [generate, generate_batch, forget_keys, get_model_card]
