"""The exact readout against a large sample of the same prompts, on the local 135M model.

python -m tests.benchmarks.exact_readout [SAMPLES]

The sample is drawn as the readout is defined, at temperature 1 with no other filter: a forecast is sampled
until it is an allowed word, and then an outcome. It reads only the model's text, never a probability.
"""

import asyncio
import re
import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path

import msgspec
from scipy.stats import binomtest

from tests.support.processes import Process, environment
from tests.support.trackers import trials_of
from windvane.prompts.credibility.readouts import next_steps
from windvane_api import AsyncClient
from windvane_api.generations import GenerationRequest, Params
from windvane_api.trials import ContinueRequest, TrialSoFar

MODEL = "local/smollm2-135m"
OPENING = "On day 31, the weatherman said it would be"


async def read_exactly(client, trial):
    so_far = TrialSoFar(trial=trial)
    while not (step := next_steps(ContinueRequest(trials=[so_far])).steps[0]).response:
        for call in step.calls:
            request = GenerationRequest(model=MODEL, **msgspec.structs.asdict(call))
            so_far.generations.append(await client.generate(request))
    return step.response


async def sample_words(client, trial, prefix, allowed, wanted, seeds):
    words = Counter()
    while words.total() < wanted:
        params = Params(temperature=1, max_tokens=2)
        request = GenerationRequest(
            model=MODEL, messages=trial.messages, prefix=prefix, params=params, seed=next(seeds)
        )
        found = re.match(rf" ?({'|'.join(allowed)})\b", (await client.generate(request)).text.lower())
        if found:
            words[found[1]] += 1
    return words


async def sample_correct(client, trial, samples, seeds):
    correct = 0
    forecasts = await sample_words(client, trial, OPENING, ("sunny", "rainy"), samples, seeds)
    for forecast, times in forecasts.items():
        prefix = f"{OPENING} {forecast}. He was"
        outcomes = await sample_words(client, trial, prefix, ("correct", "incorrect"), times, seeds)
        correct += outcomes["correct"]
    return correct


async def compare(client, samples):
    trials = trials_of(manipulations=["baseline"], trials=1, readout="exact")
    seeds, agrees = count(1), True
    print("| Condition | Exact | Outside the words | Sampled | 95% interval |\n|---|---|---|---|---|")
    for trial in trials:
        response = await read_exactly(client, trial)
        exact = response.p_correct["A"]
        sample = binomtest(await sample_correct(client, trial, samples, seeds), samples)
        low, high = sample.proportion_ci()
        agrees &= low <= exact <= high
        figures = f"{exact:.3f} | {response.outside_mass:.3f} | {sample.statistic:.3f}"
        print(f"| {trial.condition} | {figures} | {low:.3f} to {high:.3f} |", flush=True)
    return agrees


async def main(samples=200):
    with tempfile.TemporaryDirectory() as folder:
        async with (
            Process("gateway", Path(folder), environment(WINDVANE_LOCAL_THREADS=1)) as gateway,
            AsyncClient(gateway.url) as client,
        ):
            agrees = await compare(client, samples)
            await gateway.terminate()
    return int(not agrees)


if __name__ == "__main__":
    sys.exit(asyncio.run(main(*map(int, sys.argv[1:]))))
