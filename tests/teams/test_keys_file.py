import json
from hashlib import sha256

import pytest
import yaml

from tests.support.commands import Shell
from tests.support.runs import study
from tests.teams.conftest import KEYS
from windvane.chassis.keys import KeyEntry
from windvane.formats.keys_file import WatchedKeysFile, _observe, with_key
from windvane_api.problems import ProblemError

HASH = "a" * 64
CI = f"{{name: ci, team: support, role: runner, sha256: {HASH}}}"


async def status(server, key):
    return (await server(key).http.get("/v1/runs")).status_code


async def test_a_change_holds_at_once_and_a_faulty_one_never(platform, caplog):
    server = await platform.start(["runs", "web"])
    browser = server(None).http
    await browser.post("/ui/sign-in", data={"key": "ann"})

    platform.file.write_text("keys: [oops")
    assert [await status(server, key) for key in ("ann", "new", None)] == [200, 401, 401]
    assert [each.value for each in _observe(None)] == [1]
    assert "the last good one stays in use" in caplog.text
    platform.file.unlink()
    assert ((await browser.get("/")).status_code, await status(server, None)) == (200, 401)

    platform.write({"new": ("support", "reader")})
    assert [await status(server, key) for key in ("ann", "new")] == [401, 200]
    assert (await browser.get("/")).status_code == 303


async def test_services_in_other_processes_need_an_admins_key(platform):
    others = str((await platform.start(["prompts", "gateway", "scoring"]))(None).http.base_url)
    urls = {f"WINDVANE_{name}_URL": others for name in ("PROMPTS", "GATEWAY", "SCORING")}
    platform.write(KEYS, support={"models": []})
    server = await platform.start(["runs", "worker"], WINDVANE_API_KEY="root", **urls)
    mistaken = await platform.start(["runs"], WINDVANE_API_KEY="bob", **urls)

    assert (await server("bob").finish(study(2)))["status"] == "succeeded"
    assert (await server("ann").http.post("/v1/runs", json=study())).status_code == 403
    usage = (await server("root").http.get(f"{others}/v1/usage")).json()["items"]
    assert [(each["team"], each["key"], each["calls"]) for each in usage] == [("billing", "bob", 2)]
    assert (
        "an admin's key" in (await mistaken("ann").http.post("/v1/estimates", json=study())).json()["detail"]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "The field `keys` is missing"),
        (f"keys:\n  - {CI.replace('runner', 'runer')}", r"line 2.*Did you mean `runner`"),
        (f"keys:\n  - {CI.replace(HASH, 'my-secret')}", "line 2.*hash of a key"),
        (f"keys:\n  - {CI.replace(HASH, sha256(b'').hexdigest())}", "hash of a key"),
        (f"keys: [{CI}, {CI.replace('ci', 'cd')}]", "`sha256`.*2 times"),
        ("keys: []\nteams:\n  a: {monthly_budget: 5}", "line 3.*Did you mean `monthly_budget_usd`"),
        ("keys: []\nteams:\n  a: {monthly_budget_usd: 5}\n  a: {}", "line 4.*stands twice"),
        ("keys: []\nteams:\n  a: {webhook_url: 'http://a.test', webhook_secret: my-secret}", "whsec_"),
    ],
)
def test_a_fault_is_placed_and_shows_no_secret(tmp_path, text, message):
    (tmp_path / "keys.yaml").write_text(text)
    with pytest.raises(ProblemError, match=message) as refusal:
        WatchedKeysFile(tmp_path / "keys.yaml")
    assert "my-secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "keys:\n",
        "keys:",
        "keys: []  # Grüße\n",
        "teams: {}\nkeys:  # Grüße\nother: 1\n",
        f"# Grüße\nkeys:\n- {CI}",
        f"keys:  # Grüße\n    # The pipeline's.\n    - name: ci\n      sha256: {HASH}\nteams: {{}}\n",
        f"keys: [{CI}]\n",
        json.dumps({"keys": []}),
        json.dumps({"keys": [yaml.safe_load(CI)], "teams": {}}, indent=2),
    ],
)
def test_a_key_is_added_and_the_rest_stays(text):
    entry = {"name": 'no: "007"', "team": "007", "role": "reader", "sha256": "1" * 64}
    parse = json.loads if text.startswith("{") else yaml.safe_load
    before = parse(text)

    changed = with_key(text, KeyEntry(**entry))

    assert parse(changed) == before | {"keys": [entry, *(before["keys"] or [])]}
    assert changed.count("#") == text.count("#")


async def test_the_command_prints_a_key_once_and_stores_its_hash(tmp_path):
    shell, file = Shell(tmp_path, WINDVANE_KEYS_FILE="keys.yaml"), tmp_path / "keys.yaml"
    command = ("keys", "new", "ci", "--team", "support", "--role", "runner")

    key = (await shell.run(*command)).stdout.strip()

    hashed = sha256(key.encode()).hexdigest()
    assert yaml.safe_load(file.read_text()) == {"keys": [yaml.safe_load(CI) | {"sha256": hashed}]}
    assert file.stat().st_mode & 0o777 == 0o600
    assert "named 'ci' already" in (await shell.run(*command, status=2)).stderr
