"""Small logs in the shapes that Inspect, lm-evaluation-harness and promptfoo write."""

import json

from tests.formats.saving import as_zip, zipfile


def sample(number, value, *, epoch=1, reply="Paris", target="Paris", **more):
    choice = {"message": {"role": "assistant", "content": reply}, "stop_reason": "stop"}
    return {
        "id": number,
        "epoch": epoch,
        "input": f"Question {number}?",
        "target": target,
        "output": {"model": "m-2026", "choices": [choice]},
        "scores": {"match": {"value": value}},
    } | more


def inspect_log(samples, *, accuracy=None, model="lab/m", reducer="mean"):
    totals = [] if accuracy is None else [{"name": "match", "metrics": {"accuracy": {"value": accuracy}}}]
    return {
        "status": "success",
        "eval": {"task": "capitals", "model": model, "config": {"epochs_reducer": [reducer]}},
        "plan": {"config": {"temperature": 0.7}},
        "results": {"total_samples": len(samples), "scores": totals},
        "samples": samples,
    }


def as_eval(log, header="header.json"):
    members = {header: {key: value for key, value in log.items() if key != "samples"}}
    members |= {f"samples/{each['id']}_epoch_{each['epoch']}.json": each for each in log["samples"]}
    return as_zip({name: json.dumps(value) for name, value in members.items()}, zipfile.ZIP_ZSTANDARD)


def generated(number, replies, *, target="4", filter_name="none", task="sums", **metrics):
    return {
        "doc_id": number,
        "doc": {"question": f"{task} {number}?"},
        "doc_hash": task,
        "target": target,
        "arguments": {"gen_args_0": {"arg_0": f"Q: {task} {number}?\nA:", "arg_1": {"until": ["\n"]}}},
        "resps": [replies],
        "filter": filter_name,
        "metrics": list(metrics),
    } | metrics


def picked(number, likelihoods, target, **metrics):
    options = [" red", " green", " blue"][: len(likelihoods)]
    return generated(number, [], target=target, **metrics) | {
        "arguments": {
            f"gen_args_{at}": {"arg_0": "Colour:", "arg_1": each} for at, each in enumerate(options)
        },
        "resps": [[[str(likelihood), "False"]] for likelihood in likelihoods],
    }


def result(index, success, *, word=None, prompt=0, reply=None, **more):
    variables = {"word": word or f"word {index}"}
    return {
        "testIdx": index,
        "promptIdx": prompt,
        "provider": {"id": "echo", "label": ""},
        "prompt": {"raw": "Say it", "label": f"prompt {prompt}"},
        "vars": variables,
        "testCase": {"vars": variables, "assert": [{"type": "contains", "value": "yes"}]},
        "response": reply or {"output": "yes" if success else "no"},
        "gradingResult": {"pass": success},
        "success": success,
        "failureReason": 0 if success else 1,
        "error": None if success else "Expected output to contain yes",
    } | more
