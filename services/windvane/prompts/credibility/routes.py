"""The route that leads a trial through its calls."""

import asyncio

from litestar import post
from litestar.params import JSONBody

from windvane.prompts.credibility.steps import next_steps
from windvane_api.trials import ContinueRequest, Steps


@post("/v1/prompts/continue", operation_id="continueTrials", status_code=200)
async def continue_trials(data: JSONBody[ContinueRequest]) -> Steps:
    """Give each trial's next calls, or its finished response.

    Send a trial with no generations first. Make its calls, add their generations in order, and send it
    again until it comes back with a `response`.
    """
    return await asyncio.to_thread(next_steps, data)


ROUTES = [continue_trials]
