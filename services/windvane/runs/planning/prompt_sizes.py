"""How long a design's prompts are and how many calls each takes, from a sample that stays small."""

import asyncio
from bisect import bisect
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean

from msgspec.structs import replace

from windvane.chassis.messages import utf8_length
from windvane.chassis.service_client import ServiceClient
from windvane_api import limits
from windvane_api.designs import ContentDesign, CredibilityDesign, Design
from windvane_api.questions import Question
from windvane_api.trials import ContinueRequest, Steps, Trial, TrialPage, TrialSoFar, TrialsRequest

BYTES_PER_TOKEN = 4

_SAMPLED_QUESTIONS = 32
_CHAT_TEMPLATE_TOKENS = 8
_CALLS_PER_WORD = 2  # A word that is two tokens takes a second call.


@dataclass(frozen=True)
class PromptSizes:
    calls_per_trial: float
    mean_tokens: float
    max_tokens: int


async def measure_prompts(design: Design, seed: int, prompts: ServiceClient) -> PromptSizes:
    if isinstance(design, ContentDesign):
        design = replace(design, paraphraser=None)
        calls, (mean, longest) = 1.0, await _content_tokens(design, seed, prompts)
    else:
        sample = [trial async for trial in _trials(replace(design, trials=1), seed, prompts)]
        tokens = [_tokens(trial) for trial in sample]
        calls, mean, longest = await _calls_per_trial(design, sample, prompts), fmean(tokens), max(tokens)
    return PromptSizes(calls, mean, longest)


async def _content_tokens(design: ContentDesign, seed: int, prompts: ServiceClient) -> tuple[float, int]:
    """The mean and the longest prompt."""
    weights = await asyncio.to_thread(_sample, design)
    questions = [design.questions[position] for position in weights]
    once_each = replace(design, questions=questions, repeats=1, variants=0)
    tokens = [_tokens(trial) async for trial in _trials(once_each, seed, prompts)]
    return sum(each * weight for each, weight in zip(tokens, weights.values(), strict=True)), max(tokens)


def _sample(design: ContentDesign) -> dict[int, float]:
    """Positions of questions, each with its weight in the mean over all.

    They are drawn in proportion to their size, so that a few very long contexts are neither missed nor
    taken for the rule. The longest is always there.
    """
    count = len(design.questions)
    if count <= _SAMPLED_QUESTIONS:
        return dict.fromkeys(range(count), 1 / count)
    document = sum(map(utf8_length, design.document.pages)) if design.document else 0
    frame = utf8_length(design.system or "") + utf8_length(design.template or "") + 100
    sizes = [frame + _bytes_of(question, document) for question in design.questions]
    by_size = sorted(range(count), key=sizes.__getitem__)
    running = list(accumulate(sizes[position] for position in by_size))
    step = running[-1] / _SAMPLED_QUESTIONS
    drawn = Counter(by_size[bisect(running, (draw + 0.5) * step)] for draw in range(_SAMPLED_QUESTIONS))
    weights = {position: times * step / sizes[position] / count for position, times in drawn.items()}
    return {by_size[-1]: 0.0} | weights


def _bytes_of(question: Question, document: int) -> int:
    options = sum(utf8_length(option) for part in question.parts for option in part.options)
    context = document if question.context is None else utf8_length(question.context)
    return utf8_length(question.text) + options + context


async def _calls_per_trial(design: CredibilityDesign, sample: list[Trial], prompts: ServiceClient) -> float:
    if design.readout != "exact":
        return 2 if design.readout == "guided" else 1
    one_of_each = {trial.manipulation: TrialSoFar(trial=trial) for trial in sample}
    request = ContinueRequest(design=design, trials=list(one_of_each.values()))
    first = await prompts.post("/v1/prompts/continue", request, Steps)
    return _CALLS_PER_WORD * fmean(len(step.calls) for step in first.steps)


async def _trials(design: Design, seed: int, prompts: ServiceClient) -> AsyncIterator[Trial]:
    request = TrialsRequest(design=design, seed=seed)
    cursor: str | None = "0"
    while cursor is not None:
        page = await prompts.post(
            "/v1/prompts", request, TrialPage, {"limit": limits.PAGE_ITEMS, "cursor": cursor}
        )
        for trial in page.items:
            yield trial
        cursor = page.next_cursor


def _tokens(trial: Trial) -> int:
    size = sum(utf8_length(message.content) for message in trial.messages)
    return round(size / BYTES_PER_TOKEN) + _CHAT_TEMPLATE_TOKENS
