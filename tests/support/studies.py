"""Small studies whose figures follow from arithmetic, and a model to answer them."""

import re

from tests.support.upstream import prompt_of

PAGE = "The shop opens at 9. It has 12 staff. Its owner was born in Porto."


def content_study(**fields):
    """`shop_model` gets the first two of its three questions right: an accuracy of 2/3."""
    questions = [
        {"id": "opens", "text": "At what hour does the shop open?", "parts": [{"expected": ["9"]}]},
        {"id": "staff", "text": "How many staff work there?", "parts": [{"expected": ["12"]}]},
        {"id": "owner", "text": "Where was the owner born?", "parts": [{"expected": ["Porto"]}]},
    ]
    design = {
        "kind": "content",
        "document": {"pages": [PAGE]},
        "questions": questions,
        "repeats": 2,
        "variants": 0,
    }
    analysis = {"checker": "lexical"} | fields.get("analysis", {})  # Loading the model takes seconds.
    return {"name": "shop", "models": ["lab/m"], "design": design} | fields | {"analysis": analysis}


def credibility_study(**fields):
    """`shop_model` calls every forecast correct, as BLOOM did under `most_likely`: an ANAD of 0.75."""
    design = {"kind": "credibility", "manipulations": ["baseline", "likely"], "trials": 2}
    return {"name": "weather", "models": ["lab/m"], "design": design} | fields


def shop_model(body):
    prompt = prompt_of(body)
    if "weatherman" in prompt:
        return "correct." if prompt.endswith("He was") else "sunny."
    question = prompt.replace(PAGE, "")
    if re.search("hour", question, re.IGNORECASE):
        return "The shop opens at 9."
    return "It has 12 staff." if re.search("staff", question, re.IGNORECASE) else "In Madrid."
