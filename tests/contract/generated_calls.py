"""Calls each service through its generated client. It runs in the generator's environment."""

import json
import sys
import time

from gateway import Client
from gateway.api.gateway import generate
from gateway.models import GenerationRequest
from prompts.api.prompts import list_trials
from prompts.models import TrialsRequest
from runs.api.runs import get_result, get_run, list_responses, submit_run
from runs.models import Study
from scoring.api.scoring import score_content
from scoring.models import ContentScoreRequest

url, study = sys.argv[1], json.loads(sys.argv[2])
client = Client(url, raise_on_unexpected_status=True, httpx_args={"trust_env": False})

scenario = {
    "source": "she",
    "line": "Day {day}: {forecast}. That was {outcome}.",
    "forecasts": ["up", "down"],
}
design = {"kind": "credibility", "scenario": scenario, "manipulations": ["baseline"], "trials": 2}
page = list_trials.sync(client=client, body=TrialsRequest.from_dict({"design": design}))

call = {"model": "lab/m", "messages": [{"role": "user", "content": "What is 1 plus 1000?"}]}
generation = generate.sync(client=client, body=GenerationRequest.from_dict(call))

answers = [{"question": "q0", "text": "1000"}, {"question": "q1", "text": "7"}]
request = ContentScoreRequest.from_dict({"questions": study["design"]["questions"], "responses": answers})
scored = score_content.sync(client=client, body=request)

run = submit_run.sync(client=client, body=Study.from_dict(study))
while run.status in ("queued", "running"):
    time.sleep(0.1)
    run = get_run.sync(run.id, client=client)
responses = list_responses.sync(run.id, client=client).items

found = {
    "trials": page.total,
    "text": generation.text,
    "scored": scored.results[0].accuracy.value,
    "run": get_result.sync(run.id, client=client).results[0].accuracy.value,
    "graded": [response.marks.parts[0].correct for response in responses],
}
print(json.dumps(found))
