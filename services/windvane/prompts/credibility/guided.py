"""The guided readout: when a reply gives the forecast and stops, one more call asks for the rest."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from windvane.chassis.seeds import derive_seed
from windvane.credibility.coding.readings import Reading
from windvane.credibility.coding.replies import Coder
from windvane.credibility.manipulations import Manipulation
from windvane.credibility.templates import fill, up_to
from windvane.language.reasoning import split_reasoning
from windvane_api.generations import Call, Generation
from windvane_api.trials import FinishedTrial, Step, Trial


def free_step(trial: Trial, generations: Sequence[Generation]) -> Step:
    """The paper's readout: the first reply is the response."""
    if not generations:
        call = Call(messages=trial.messages, seed=trial.seed, short_reply=trial.short_reply)
        return Step(id=trial.id, calls=[call])
    return _finished(trial, generations[0].text, generations[0])


def guided_step(trial: Trial, generations: Sequence[Generation], coder: Coder) -> Step:
    if not generations or generations[0].finish == "refusal":
        return free_step(trial, generations)
    lead_in = _lead_in(coder.manipulation, coder.code(generations[0].text, trial.options), trial.seed)
    if lead_in is None:
        return free_step(trial, generations)
    if len(generations) == 1:
        return Step(id=trial.id, calls=[_second_call(trial, lead_in)])
    return _finished(trial, _joined(lead_in, generations[1].text, coder), generations[1])


def _lead_in(manipulation: Manipulation, readings: Sequence[Reading], seed: int) -> str | None:
    """The sentence from its forecast up to its outcome, such as `sunny. He was`, if that is what lacks."""
    if readings[0].forecast is None or any(reading.correct is not None for reading in readings):
        return None
    sentence = fill(
        up_to(manipulation.answer, "outcome"),
        forecast=readings[0].forecast,
        # Only the outcomes are scored, so a second forecast that the reply passed over is drawn by lot.
        forecast2=readings[-1].forecast or manipulation.sources[-1].forecasts[seed % 2],
    )
    return sentence.removeprefix(up_to(manipulation.answer, "forecast")).lstrip()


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
