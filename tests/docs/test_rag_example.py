"""The manual's comparison of two system prompts, on an application that the test serves."""

import json

from standardwebhooks import Webhook

from tests.docs.test_examples import blocks
from tests.runs.deliveries.events import receiving
from tests.support.commands import Shell
from tests.support.shared import ROOT

SECRET = "whsec_" + "A" * 32
SOURCES = {
    "return": "You can return an item within 30 days.",
    "ship": "Express shipping costs 12 euros.",
    "warranty": "The warranty lasts 2 years.",
    "refund": "A refund is paid within 5 days.",
    "voucher": "A voucher is valid for 18 months.",
    "parcel": "A parcel is kept for 7 days.",
}


def helpdesk(body):
    asked = json.loads(body)
    source = max(SOURCES.items(), key=lambda each: each[0] in asked["question"].lower())[1]
    tip = " Members also receive free gift wrapping on Sundays." if "tip" in asked["instructions"] else ""
    return {"text": json.dumps({"answer": source + tip, "sources": [{"text": source}]})}


async def test_a_prompt_that_makes_things_up_is_caught_and_the_webhook_is_told(tmp_path, database_url):
    async with receiving() as application, receiving() as hooks:
        application.reply = helpdesk
        shell = Shell(
            tmp_path,
            WINDVANE_DATABASE_URL=database_url,
            WINDVANE_CONFIG="rag-providers.yaml",
            WINDVANE_WEBHOOK_URL=hooks.url,
            WINDVANE_WEBHOOK_SECRET=SECRET,
        )
        for block in blocks(ROOT / "docs/pipelines.md"):
            if block.title.startswith("rag-"):
                shell.write(block.title, block.text.replace("http://127.0.0.1:9000", application.url))
        await shell.run("run", "rag-study.yaml", status=1)
        application.reply = lambda body: helpdesk(json.dumps(json.loads(body) | {"instructions": ""}))
        await shell.run("run", "rag-study.yaml", "--out", "unchanged")

    comparisons = json.loads(shell.read("windvane-results/result.json"))["comparisons"]
    narrow = {each["metric"]: each["on_these_questions"]["verdict"] for each in comparisons}
    assert (narrow["accuracy"], narrow["faithfulness"]) == ("inconclusive", "worse")
    (headers, body), _ = hooks.requests
    told = Webhook(SECRET).verify(body, headers)
    assert (told["type"], told["data"]["gate_verdict"]) == ("run.succeeded", "fail")
