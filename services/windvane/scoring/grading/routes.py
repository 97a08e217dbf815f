"""The route that grades replies."""

from litestar import post
from litestar.params import JSONBody

from windvane.chassis.service import Injected
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.entailment.model import EntailmentModel
from windvane.scoring.grading.pipeline import grade_batch
from windvane_api.grading import GradeRequest, Grades


@post("/v1/grades", operation_id="gradeResponses", status_code=200)
async def grade_responses(
    data: JSONBody[GradeRequest], gateway: Injected[ServiceClient], entailment: Injected[EntailmentModel]
) -> Grades:
    """Grade each part of each reply, with the words that decided and whether the grade is sure."""
    return await grade_batch(data, gateway, entailment)


ROUTES = [grade_responses]
