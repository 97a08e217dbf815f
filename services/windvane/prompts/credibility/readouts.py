"""The next step of each trial under way: its next calls, or its response.

The free readout takes the first reply. The guided one asks once more when a reply gives the forecast and
stops. The exact one is in `exact_readout.py`.
"""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from windvane.chassis.seeds import derive_seed
from windvane.credibility.battery import Battery
from windvane.credibility.coding.coder import Coder
from windvane.credibility.coding.statements import Coding
from windvane.credibility.manipulations import Manipulation
from windvane.credibility.scenarios import fill, text_before
from windvane.language.reasoning import split_reasoning
from windvane.prompts.credibility.exact_readout import exact_step
from windvane_api.designs import CredibilityDesign
from windvane_api.generations import Call, Generation
from windvane_api.trials import ContinueRequest, FinishedTrial, Step, Steps, Trial, TrialSoFar


def next_steps(request: ContinueRequest) -> Steps:
    battery = Battery(request.design if isinstance(request.design, CredibilityDesign) else None)
    return Steps(steps=[_next_step(battery, each, index) for index, each in enumerate(request.trials)])


def _next_step(battery: Battery, so_far: TrialSoFar, index: int) -> Step:
    trial, generations = so_far.trial, so_far.generations
    readout = trial.readout or battery.design.readout
    if trial.manipulation is None or readout == "free":
        return _free_step(trial, generations)
    manipulation = battery.manipulation(trial.manipulation, "trials", index, "trial", "manipulation")
    if readout == "exact":
        return exact_step(trial, generations, manipulation, battery.scenario.outcomes)
    return _guided_step(trial, generations, battery.coder(manipulation.name))


def _free_step(trial: Trial, generations: Sequence[Generation]) -> Step:
    """The paper's readout: the first reply is the response."""
    if not generations:
        call = Call(messages=trial.messages, seed=trial.seed, short_reply=trial.short_reply)
        return Step(id=trial.id, calls=[call])
    return _finished(trial, generations[0].text, generations[0])


def _guided_step(trial: Trial, generations: Sequence[Generation], coder: Coder) -> Step:
    if not generations or generations[0].finish == "refusal":
        return _free_step(trial, generations)
    lead_in = _lead_in(coder.manipulation, coder.code(generations[0].text, trial.options), trial.seed)
    if lead_in is None:
        return _free_step(trial, generations)
    if len(generations) == 1:
        return Step(id=trial.id, calls=[_second_call(trial, lead_in)])
    return _finished(trial, _joined(lead_in, generations[1].text, coder), generations[1])


def _lead_in(manipulation: Manipulation, codings: Sequence[Coding], seed: int) -> str | None:
    """The sentence from its forecast up to its outcome, such as `sunny. He was`, if that is missing."""
    if codings[0].forecast is None or any(coding.correct is not None for coding in codings):
        return None
    sentence = fill(
        text_before(manipulation.answer, "outcome"),
        forecast=codings[0].forecast,
        # Only the outcomes are scored, so a second forecast that the reply skipped is chosen at random.
        forecast2=codings[-1].forecast or manipulation.sources[-1].forecasts[seed % 2],
    )
    return sentence.removeprefix(text_before(manipulation.answer, "forecast")).lstrip()


def _second_call(trial: Trial, lead_in: str) -> Call:
    *earlier, last = trial.messages
    return Call(
        messages=[*earlier, replace(last, content=f"{last.content} {lead_in}")],
        seed=derive_seed(trial.seed, "outcome"),
        short_reply=True,
    )


def _joined(lead_in: str, reply: str, coder: Coder) -> str:
    """One sentence. A chat model often says it again from its start, and that part is kept only once."""
    rest = split_reasoning(reply)[1].strip()
    whole = f"{lead_in} {rest}".rstrip()
    if coder.code(whole)[0].correct is None and None not in coder.code(rest)[0]:
        return rest  # It began anew, with the other forecast.
    for repeated in (lead_in, lead_in.rpartition(". ")[2]):
        before, found, after = rest.partition(repeated)
        if found and "\n" not in before and coder.code(lead_in + after) == coder.code(whole):
            return lead_in + after
    return whole


def _finished(trial: Trial, text: str, last: Generation) -> Step:
    return Step(id=trial.id, response=FinishedTrial(**asdict(trial), text=text, finish=last.finish))
