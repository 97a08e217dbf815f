"""The next step of each trial under way."""

from windvane.credibility.battery import Battery
from windvane.credibility.coding.coder import Coder
from windvane.prompts.credibility.exact import exact_step
from windvane.prompts.credibility.guided import free_step, guided_step
from windvane_api.designs import CredibilityDesign
from windvane_api.trials import ContinueRequest, Step, Steps


def next_steps(request: ContinueRequest) -> Steps:
    battery = Battery(request.design if isinstance(request.design, CredibilityDesign) else None)
    coders: dict[str, Coder] = {}
    steps: list[Step] = []
    for index, so_far in enumerate(request.trials):
        trial, generations = so_far.trial, so_far.generations
        readout = trial.readout or battery.design.readout
        if trial.manipulation is None or readout == "free":
            steps.append(free_step(trial, generations))
            continue
        manipulation = battery.manipulation(trial.manipulation, f"`trials[{index}].trial.manipulation`")
        if readout == "exact":
            steps.append(exact_step(trial, generations, manipulation, battery.scenario.outcomes))
            continue
        if manipulation.name not in coders:
            coders[manipulation.name] = Coder(manipulation, battery.scenario)
        steps.append(guided_step(trial, generations, coders[manipulation.name]))
    return Steps(steps=steps)
