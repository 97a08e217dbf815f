"""The routes that make trials, paraphrase questions, and lead a trial through its calls."""

import asyncio
from itertools import islice

from litestar import post
from litestar.params import JSONBody

from windvane.chassis.messages import message_size, utf8_length
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.pagination import DEFAULT_LIMIT, Cursor, Limit, batches, cursor_offset
from windvane.chassis.service import Injected
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.shared_texts import sharing_texts
from windvane.prompts.content.paraphrases import paraphrase
from windvane.prompts.content.trials import ContentTrials
from windvane.prompts.credibility.readouts import next_steps
from windvane.prompts.credibility.trials import CredibilityTrials
from windvane_api.designs import ContentDesign
from windvane_api.trials import (
    ContinueRequest,
    Paraphrased,
    ParaphraseRequest,
    Steps,
    Trial,
    TrialPage,
    TrialsRequest,
)


@post("/v1/prompts", operation_id="listTrials", status_code=200)
async def list_trials(
    data: JSONBody[TrialsRequest], limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> TrialPage:
    """Turn a design into trials: prompts, with the labels that scoring takes back.

    The same design and seed always give the same trials. No model is called.
    """
    return await asyncio.to_thread(trial_page, data, cursor_offset(cursor), limit)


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


@post("/v1/prompts/continue", operation_id="continueTrials", status_code=200)
async def continue_trials(data: JSONBody[ContinueRequest]) -> Steps:
    """Give each trial's next calls, or its finished response.

    Send a trial with no generations first. Make its calls, add their generations in order, and send it
    again until it comes back with a `response`.
    """
    return await asyncio.to_thread(next_steps, data)


def trial_page(request: TrialsRequest, skip: int, limit: int) -> TrialPage:
    """Only the trials of this page are made."""
    trials: ContentTrials | CredibilityTrials
    if isinstance(request.design, ContentDesign):
        trials = ContentTrials(request.design, request.seed, context_apart=request.context_apart)
        warnings = trials.warnings()
    else:
        trials, warnings = CredibilityTrials(request.design, request.seed, by_history=request.by_history), []
    wanted = islice(trials.starting_at(skip), limit)
    pages = sharing_texts(wanted) if request.share_texts else ((each, []) for each in batches(wanted, _size))
    items, shared = next(pages, ([], []))
    end = skip + len(items)
    next_cursor = str(end) if end < len(trials) else None
    return TrialPage(
        items=items, next_cursor=next_cursor, total=len(trials), warnings=warnings, shared_texts=shared
    )


def _size(trial: Trial) -> int:
    return sum(message_size(each) if each.images else utf8_length(each.content) for each in trial.messages)


ROUTES = [list_trials, paraphrase_questions, continue_trials]
