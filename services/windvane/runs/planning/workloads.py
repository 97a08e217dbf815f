"""The calls that each model of a study would be asked to take."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from windvane.chassis.messages import utf8_length
from windvane.runs.planning.prompt_sizes import BYTES_PER_TOKEN, PromptSizes
from windvane_api.designs import ContentDesign
from windvane_api.generations import ModelCard, Usage
from windvane_api.plans import ModelPlan
from windvane_api.studies import Study, Subject

_ANSWER_TOKENS = 150
_SENTENCE_TOKENS = 30
_INSTRUCTION_TOKENS = 250
_EVIDENCE_TOKENS = 600
_UNSURE_SHARE = 0.2


@dataclass(frozen=True, kw_only=True)
class Workload:
    name: str
    model: str
    trials: int = 0
    calls: int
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
        cost_usd = card.price.cost_usd(tokens.input_tokens, tokens.output_tokens) if card.price else None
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
        prompt_tokens=sizes.mean_tokens,
        reply_tokens=reply_tokens,
        assumes=(
            f"A prompt takes a token for every {BYTES_PER_TOKEN} bytes, and a reply {reply_tokens} in all. "
            "A model that reasons first can take many times that."
        ),
    )


def helper_workloads(study: Study, trials_each: int) -> Iterator[Workload]:
    """The paraphraser's and the judge's, where the study has them."""
    design = study.design
    if not isinstance(design, ContentDesign):
        return
    question_tokens = fmean(utf8_length(question.text) for question in design.questions) / BYTES_PER_TOKEN
    if design.paraphraser:
        yield _paraphrases(design, design.paraphraser, question_tokens)
    if judge := study.analysis.judge:
        answers = trials_each * len(study.models)
        if any(question.parts for question in design.questions):
            yield _verdicts(design, judge, answers, question_tokens)
        if study.analysis.checker == "judge":
            checked = min(trials_each, study.analysis.judge_sample or trials_each)
            yield _claim_checks(judge, checked * len(study.models))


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
    unsure_parts = fmean(
        sum(1 if part.kind == "statement" else _UNSURE_SHARE for part in question.parts)
        for question in design.questions
    )
    return Workload(
        name=f"judge {judge}",
        model=judge,
        calls=round(answers * unsure_parts),
        prompt_tokens=_INSTRUCTION_TOKENS + question_tokens + _ANSWER_TOKENS,
        reply_tokens=_SENTENCE_TOKENS,
        assumes=f"The judge grades every `statement`, and {_UNSURE_SHARE:.0%} of the other parts.",
    )


def _claim_checks(judge: str, answers: int) -> Workload:
    claims = _ANSWER_TOKENS // _SENTENCE_TOKENS
    return Workload(
        name=f"checker {judge}",
        model=judge,
        calls=answers * claims,
        prompt_tokens=_INSTRUCTION_TOKENS + _EVIDENCE_TOKENS,
        reply_tokens=_SENTENCE_TOKENS,
        assumes=f"The judge checks {claims} claims of each answer, with a call for each.",
    )
