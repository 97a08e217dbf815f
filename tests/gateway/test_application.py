"""A team's own application behind `protocol: http`."""

ENTRY = {
    "protocol": "http",
    "body": {
        "query": {"text": "Q: {{prompt}}"},
        "history": "{{messages}}",
        "heat": "{{temperature}}",
        "k": 3,
    },
    "answer_path": "data.answers[0]",
    "context_path": "sources.*.text",
}


async def test_a_prompt_stays_text_and_the_context_comes_back(start, provider):
    provider.script = [{"data": {"answers": ["Paris"]}, "sources": [{"text": "One."}, {}, {"text": "Two."}]}]
    gateway = await start(**ENTRY, base_url=f"{provider.url}/ask/?team=7")
    messages = [{"role": "user", "content": '", "k": 9 \\ {{model}}'}]
    generation = await gateway.generate(messages=messages, params={"temperature": 0.5}, seed=1)
    assert provider.seen[0].path == "/ask/?team=7"
    assert provider.seen[0].body == {
        "query": {"text": 'Q: ", "k": 9 \\ {{model}}'},
        "history": messages,
        "heat": 0.5,
        "k": 3,
    }
    assert (generation["text"], generation["context"]) == ("Paris", "One.\n\nTwo.")
    assert generation["refused_params"] == ["seed"]


async def test_a_wrong_path_names_the_fields_that_came(start, provider):
    provider.script = [{"reply": "Paris"}]
    problem = await (await start(**ENTRY)).generate()
    assert "sent nothing at `answer_path` 'data.answers[0]' (its fields are: reply)" in problem["detail"]
    assert "heat" not in provider.seen[0].body
