"""A wrong providers file stops the gateway before it starts, and says why."""

import pytest

from windvane.chassis.settings import Settings
from windvane.gateway.providers.registry import ProviderRegistry
from windvane_api.problems import ProblemError

LAB = "protocol: openai, base_url: 'http://127.0.0.1:1/v1'"
APP = "protocol: http, base_url: 'http://127.0.0.1:1/ask'"


@pytest.fixture
def read(tmp_path):
    def providers(text):
        path = tmp_path / "providers.yaml"
        path.write_text(f"providers:\n  {text}\n")
        return ProviderRegistry(Settings(home=tmp_path, config=path), store=None).providers

    return providers


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("lab: {protocol: openai}", "needs a `protocol`, such as openai, and a `base_url`"),
        ("lab: {protocol: opnai}", "Did you mean `openai`?"),
        (f"lab: {{{LAB}, limit: {{}}}}", "Did you mean `limits`?"),
        (f"lab: {{{LAB}, limits: {{concurrency: 0}}}}", "line 2"),
        (f"a/b: {{{LAB}}}", "holds a slash"),
        ("lab: {protocol: openai, base_url: '127.0.0.1:1'}", "is not an address"),
        ("lab: {protocol: openai, base_url: 'http://me:sk-secret@127.0.0.1:1'}", "holds a user name"),
        (f"lab: {{{LAB}, api_key: sk-secret}}", "Did you mean `api_key_env`?"),
        (f"lab: {{{LAB}, api_key_env: sk-secret}}", "the name of a variable"),
        (f"lab: {{{LAB}, models: {{m: {{gguf: m.gguf}}}}}}", "under the provider `local`"),
        ("local: {models: {m: {file: m.gguf}}}", "needs either `gguf` or `repository`"),
        (f"bot: {{{APP}}}", "needs `body`"),
        (f"bot: {{{APP}, answer_path: a, body: {{q: '{{{{question}}}}'}}}}", "The placeholders are prompt"),
        (f"bot: {{{APP}, answer_path: a, body: {{q: '{{prompt}}'}}}}", "would never get the question"),
    ],
)
def test_a_fault_is_named(read, text, said):
    with pytest.raises(ProblemError, match=r"providers\.yaml") as raised:
        read(text)
    assert said in str(raised.value)
    assert "sk-secret" not in str(raised.value)


def test_a_built_in_provider_keeps_what_the_file_leaves_out(read):
    entry = read("lmstudio: {limits: {requests_per_minute: 10}}")["lmstudio"].entry
    assert (entry.limits.concurrency, entry.limits.requests_per_minute, entry.timeout_s) == (1, 10, 900)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ProblemError, match="Correct WINDVANE_CONFIG"):
        ProviderRegistry(Settings(home=tmp_path, config=tmp_path / "none.yaml"), store=None)
