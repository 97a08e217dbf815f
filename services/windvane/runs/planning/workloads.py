"""The calls and tokens that a study would ask of each of its models."""

import asyncio
import math
from bisect import bisect
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from statistics import fmean

from msgspec import UNSET
from msgspec.structs import replace

from windvane.chassis.messages import IMAGE_TOKENS, utf8_length
from windvane.chassis.service_client import ServiceClient
from windvane_api import limits
from windvane_api.designs import ContentDesign, CredibilityDesign, Design
from windvane_api.generations import ModelCard, Usage
from windvane_api.grading import ModelNeedRequest
from windvane_api.plans import ModelPlan
from windvane_api.questions import Part, Question
from windvane_api.studies import Study, Subject
from windvane_api.trials import ContinueRequest, Steps, Trial, TrialPage, TrialSoFar, TrialsRequest
from windvane_api.wire import all_items

_ANSWER_TOKENS = 150
_SENTENCE_TOKENS = 30
_INSTRUCTION_TOKENS = 250
_EVIDENCE_TOKENS = 600
_UNSURE_SHARE, _UNSURE_TEXT_SHARE = 0.2, 0.4
_UNSURE_CLAIMS = 0.6
_PAIR_S = 0.3
_BYTES_PER_TOKEN = 4
_SAMPLED_QUESTIONS = 32
_CHAT_TEMPLATE_TOKENS = 8
_CACHED_FROM_TOKENS = 2_000
_CACHE_NOTE = " No prompt is read from the provider's cache, which can make a shared document far cheaper."
_CALLS_PER_WORD = 2  # A word that is two tokens takes a second call.


@dataclass(frozen=True)
class PromptSizes:
    calls_per_trial: float
    mean_tokens: float
    longest_tokens: int


@dataclass(frozen=True, kw_only=True)
class Workload:
    name: str
    model: str
    trials: int = 0
    calls: int
    least_calls: int | None = None
    prompt_tokens: float
    reply_tokens: float
    assumes: str

    @property
    def tokens(self) -> Usage:
        return Usage(
            input_tokens=round(self.calls * self.prompt_tokens),
            output_tokens=round(self.calls * self.reply_tokens),
        )

    def priced(self, card: ModelCard) -> ModelPlan:
        tokens = self.tokens
        cost_usd = card.price.cost_usd(tokens, self.calls) if card.price else None
        return ModelPlan(
            model=self.name, trials=self.trials, calls=self.calls, tokens=tokens, cost_usd=cost_usd
        )


def subject_workload(study: Study, subject: Subject, trials: int, sizes: PromptSizes) -> Workload:
    design = study.design_for(subject)
    if isinstance(design, ContentDesign):
        usual = _ANSWER_TOKENS
    else:
        usual = 1 if design.readout == "exact" else _SENTENCE_TOKENS
    reply_tokens = min(usual, study.params_for(subject).max_tokens or usual)
    return Workload(
        name=subject.id,
        model=subject.model,
        trials=trials,
        calls=math.ceil(trials * sizes.calls_per_trial),
        # A trial's second call is made only where its first leaves the outcome open.
        least_calls=math.ceil(trials * max(sizes.calls_per_trial / 2, 1)),
        prompt_tokens=sizes.mean_tokens,
        reply_tokens=reply_tokens,
        assumes=(
            f"A prompt takes a token for every {_BYTES_PER_TOKEN} bytes, and a reply {reply_tokens} in all. "
            "A model that reasons first can take many times that."
            + (_CACHE_NOTE if sizes.mean_tokens > _CACHED_FROM_TOKENS else "")
        ),
    )


def checking_time(
    study: Study, need: ModelNeedRequest, subjects: Sequence[Workload]
) -> tuple[float, list[str]]:
    """The built-in model's CPU seconds if no two replies are alike, and what that assumes."""
    questions = study.design.questions if isinstance(study.design, ContentDesign) else []
    worded = ModelNeedRequest.of((replace(each, context=None) for each in questions), UNSET, has_source=False)
    parts = sum(len(each.parts) for each in worded.questions) / len(questions) if worded else 0
    pairs = sum(each.trials * parts for each in subjects)
    assumes = f"The built-in model takes {_PAIR_S} s of one core for each part in words"
    if need.checks_claims:
        for each in subjects:
            checked = min(each.trials, study.analysis.sample_size or each.trials)
            pairs += checked * math.ceil(each.reply_tokens / _SENTENCE_TOKENS)
        assumes += (
            f", and for every {_SENTENCE_TOKENS} tokens of a reply. `judge_sample` checks fewer replies"
        )
    return round(pairs * _PAIR_S, 1), [f"{assumes}."]


def helper_workloads(study: Study, trials_each: int, model_checks_claims: bool) -> Iterator[Workload]:
    """The paraphraser's and the judge's, where the study has them."""
    design = study.design
    if not isinstance(design, ContentDesign):
        return
    question_tokens = fmean(utf8_length(question.text) for question in design.questions) / _BYTES_PER_TOKEN
    if design.paraphraser:
        yield _paraphrases(design, design.paraphraser, question_tokens)
    if judge := study.analysis.judge:
        answers = trials_each * len(study.models)
        if design.rubrics or any(question.parts for question in design.questions):
            yield _verdicts(design, judge, answers, question_tokens)
        if study.analysis.audit:
            audited = min(trials_each, study.analysis.audit.size) * len(study.models)
            yield _audit(design, judge, audited, question_tokens)
        if study.analysis.checker == "judge" or model_checks_claims:
            checked = min(trials_each, study.analysis.judge_sample or trials_each)
            yield _claim_checks(
                judge, checked * len(study.models), _UNSURE_CLAIMS if model_checks_claims else 1
            )


def _paraphrases(design: ContentDesign, model: str, question_tokens: float) -> Workload:
    lacking = [design.variants - len(each.rewordings) - len(each.paraphrases) for each in design.questions]
    wanted = [count for count in lacking if count > 0]
    return Workload(
        name=f"paraphraser {model}",
        model=model,
        calls=len(wanted),
        prompt_tokens=_INSTRUCTION_TOKENS + question_tokens,
        reply_tokens=fmean(wanted or [0]) * question_tokens,
        assumes="The paraphraser takes one call for each question that lacks variants.",
    )


def _verdicts(design: ContentDesign, judge: str, answers: int, question_tokens: float) -> Workload:
    unsure_parts = fmean(sum(map(_unsure_share, question.parts)) for question in design.questions_to_grade())
    return Workload(
        name=f"judge {judge}",
        model=judge,
        calls=round(answers * unsure_parts),
        prompt_tokens=_INSTRUCTION_TOKENS + question_tokens + _ANSWER_TOKENS,
        reply_tokens=_SENTENCE_TOKENS,
        assumes=f"The judge grades sentence keys, rubrics and up to {_UNSURE_TEXT_SHARE:.0%} of the rest.",
    )


def _unsure_share(part: Part) -> float:
    if part.kind in ("statement", "rubric") or any(len(answer.split()) > 4 for answer in part.expected):
        return 1
    is_text = not part.options and any(answer[:1].isalpha() for answer in part.expected)
    return _UNSURE_TEXT_SHARE if is_text else _UNSURE_SHARE


def _audit(design: ContentDesign, judge: str, answers: int, question_tokens: float) -> Workload:
    return Workload(
        name=f"auditor {judge}",
        model=judge,
        calls=round(answers * fmean(len(question.parts) for question in design.questions)),
        prompt_tokens=_INSTRUCTION_TOKENS + question_tokens + _ANSWER_TOKENS,
        reply_tokens=_SENTENCE_TOKENS,
        assumes="The audit takes a call for each part of each reply that it draws.",
    )


def _claim_checks(judge: str, answers: int, share: float) -> Workload:
    claims = round(share * _ANSWER_TOKENS / _SENTENCE_TOKENS)
    return Workload(
        name=f"checker {judge}",
        model=judge,
        calls=answers * claims,
        prompt_tokens=_INSTRUCTION_TOKENS + _EVIDENCE_TOKENS,
        reply_tokens=_SENTENCE_TOKENS,
        assumes=f"The judge checks {claims} claims of each answer, with a call for each.",
    )


async def measure_prompts(design: Design, seed: int, prompts: ServiceClient) -> PromptSizes:
    """From a sample that stays small, however large the design."""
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
    history = sum(utf8_length(turn.content) for turn in question.history)
    return utf8_length(question.text) + options + context + history


async def _calls_per_trial(design: CredibilityDesign, sample: list[Trial], prompts: ServiceClient) -> float:
    if design.readout != "exact":
        return 2 if design.readout == "guided" else 1
    one_of_each = {trial.manipulation: TrialSoFar(trial=trial) for trial in sample}
    request = ContinueRequest(design=design, trials=list(one_of_each.values()))
    first = await prompts.post("/v1/prompts/continue", request, Steps)
    return _CALLS_PER_WORD * fmean(len(step.calls) for step in first.steps)


def _trials(design: Design, seed: int, prompts: ServiceClient) -> AsyncIterator[Trial]:
    page = partial(prompts.post, "/v1/prompts", TrialsRequest(design=design, seed=seed), TrialPage)
    return all_items(lambda cursor: page({"limit": limits.PAGE_ITEMS, "cursor": cursor or "0"}))


def _tokens(trial: Trial) -> int:
    size = sum(utf8_length(message.content) for message in trial.messages)
    images = sum(len(message.images) for message in trial.messages)
    return round(size / _BYTES_PER_TOKEN) + images * IMAGE_TOKENS + _CHAT_TEMPLATE_TOKENS
