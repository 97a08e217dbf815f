"""Whether a study needs the built-in model, so that its absence is known before any model is paid."""

from litestar import post
from litestar.params import JSONBody

from windvane.chassis.service import Injected
from windvane.scoring.entailment.model import EntailmentModel
from windvane.scoring.grading.grader import Grader
from windvane.scoring.grading.rubrics import without_rubrics
from windvane.scoring.work_queue import compute
from windvane_api.grading import ModelNeed, ModelNeedRequest


@post("/v1/entailment-model", operation_id="prepareEntailmentModel", status_code=200)
async def prepare_entailment_model(
    data: JSONBody[ModelNeedRequest], entailment: Injected[EntailmentModel]
) -> ModelNeed:
    """Say whether the built-in model is needed, and if so load it, which may download it."""
    has_text_keys = (Grader(without_rubrics(question)).may_need_model for question in data.questions)
    needed = data.checks_claims or await compute(any, has_text_keys)
    if needed and data.load:
        await entailment.load()
    return ModelNeed(needed=needed)


ROUTES = [prepare_entailment_model]
