"""The route that writes questions."""

from litestar import post
from litestar.params import JSONBody

from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.chassis.service_client import ServiceClient
from windvane.prompts.writing.writer import write_questions
from windvane_api.writing import WriteRequest, WrittenQuestions


@post(
    "/v1/questions/write",
    operation_id="writeQuestions",
    status_code=200,
    opt=openapi_extras(errors=[429, 502, 504]),
)
async def write(
    data: JSONBody[WriteRequest], gateway: Injected[ServiceClient], scoring: Injected[ServiceClient]
) -> WrittenQuestions:
    """Have a model write questions about a document, and keep those that pass every check.

    `max_drafts: 0` gives the estimate alone. To follow a long job, set `max_drafts`, and send each reply
    back as `so_far` while its `status` is `unfinished`. A request that is sent again pays for nothing twice.
    """
    return await write_questions(data, gateway, scoring)


ROUTES = [write]
