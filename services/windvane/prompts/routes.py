"""The route that has a model reword questions."""

from litestar import post
from litestar.params import JSONBody

from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.chassis.service_client import ServiceClient
from windvane.prompts.content.paraphrases import paraphrase
from windvane_api.trials import Paraphrased, ParaphraseRequest


@post(
    "/v1/paraphrases", operation_id="paraphrase", status_code=200, opt=openapi_extras(errors=[429, 502, 504])
)
async def paraphrase_questions(
    data: JSONBody[ParaphraseRequest], gateway: Injected[ServiceClient]
) -> Paraphrased:
    """Have the design's `paraphraser` reword each question that lacks variants, in one call for each.

    A paraphrase that loses or adds a number, a name, a negation or a part label is dropped. Send the
    questions that come back to `/v1/prompts`, in a design without `paraphraser`.
    """
    return await paraphrase(data, gateway)


