"""The gateway beside the LiteLLM proxy and Portkey's gateway, against the same instant upstream.

    python -m tests.benchmarks.gateway_cpu --litellm PATH/bin/litellm --portkey PATH/node_modules/.bin/gateway

Install `litellm[proxy]` from PyPI and `@portkey-ai/gateway` from npm outside this environment. Portkey's has
no keys of its own, and the other two check one. The gateway also keeps its metrics and its spend, and its
CPU time includes that of its PostgreSQL.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import uvloop
import yaml

from tests.benchmarks.instant_upstream import ANSWER, instant_upstream
from tests.benchmarks.isolation import PEER_ENV, isolate
from tests.benchmarks.load import put_load
from tests.benchmarks.usage import cpu_s, memory_mib
from tests.support.processes import Process, environment, free_port
from tests.support.waiting import eventually
from windvane.local.postgres import EmbeddedPostgres

KEY = "sk-benchmark-0123456789"
HEADERS = {"Authorization": f"Bearer {KEY}"}
BODY = {"model": "lab/m", "messages": [{"role": "user", "content": "What is six times seven? " * 8}]}
CALLS_BY_CONNECTIONS = {1: 500, 64: 2000, 1000: 3000}
NEEDED_RATIOS = {"litellm": 10, "portkey": 1}
BATCH_CALLS = 500


@dataclass
class Proxy:
    name: str
    url: str
    pids: list[int]
    headers: dict[str, str] = field(default_factory=HEADERS.copy)


@asynccontextmanager
async def windvane(folder, upstream):
    lab = {"protocol": "openai", "base_url": upstream.url, "api_key_env": "LAB_KEY"}
    config = folder / "providers.yaml"
    config.write_text(yaml.safe_dump({"providers": {"lab": lab}}))
    postgres = EmbeddedPostgres(folder / "home")
    with postgres.in_use():
        variables = {"WINDVANE_CONFIG": config, "WINDVANE_API_KEYS": KEY, "LAB_KEY": "upstream-key"}
        gateway = Process("gateway", folder, environment(WINDVANE_DATABASE_URL=postgres.url, **variables))
        try:
            await gateway.start()
            postmaster = int(next((folder / "home").rglob("postmaster.pid")).read_text().split()[0])
            yield Proxy("Windvane", gateway.url, [gateway.popen.pid, postmaster])
        finally:
            gateway.kill()


@asynccontextmanager
async def litellm(program, folder, upstream):
    model = {"model": "openai/m", "api_base": upstream.url, "api_key": "upstream-key"}
    settings = {
        "model_list": [{"model_name": "lab/m", "litellm_params": model}],
        "general_settings": {"master_key": KEY},
        "litellm_settings": {"telemetry": False},
    }
    config = folder / "litellm.yaml"
    config.write_text(yaml.safe_dump(settings))
    port = free_port()
    command = [program, "--config", config, "--host", "127.0.0.1", "--port", str(port), "--num_workers", "1"]
    async with _running(command, folder, url := f"http://127.0.0.1:{port}", "/health/liveliness") as pid:
        yield Proxy("LiteLLM", url, [pid])


@asynccontextmanager
async def portkey(program, folder, upstream):
    port = free_port()
    route = {"x-portkey-provider": "openai", "x-portkey-custom-host": upstream.url}
    async with _running(
        [program, "--headless", f"--port={port}"], folder, url := f"http://127.0.0.1:{port}"
    ) as pid:
        yield Proxy("Portkey", url, [pid], HEADERS | route)


@asynccontextmanager
async def _running(command, folder, url, probe="/"):
    log = folder / "peer.log"

    def is_up():
        assert process.poll() is None, log.read_text()
        return _answers(url + probe)

    with log.open("w") as output:
        process = _spawn(command, output)
        try:
            await eventually(is_up, within_s=600)
            yield process.pid
        finally:
            process.kill()
            process.wait()


def _spawn(command, output):
    return subprocess.Popen(command, env=environment(**PEER_ENV), stdout=output, stderr=output)


def _answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


async def measure(proxy, upstream):
    """Print a row for each number of connections. Return the CPU-ms a call and the failures of each."""
    url = f"{proxy.url}/v1/chat/completions"
    await put_load(url, BODY, proxy.headers, connections=8, calls=100)
    results = {}
    for connections, calls in CALLS_BY_CONNECTIONS.items():
        shape = {"connections": connections, "calls": calls}
        direct = await put_load(f"{upstream.url}/chat/completions", BODY, {}, **shape)
        cpu_before, calls_before = cpu_s(*proxy.pids), upstream.calls()
        load = await put_load(url, BODY, proxy.headers, **shape)
        cpu_ms = (cpu_s(*proxy.pids) - cpu_before) * 1000 / load.answered
        assert upstream.calls() - calls_before >= load.answered, "Some answers came from a cache"
        print(
            f"{proxy.name:<9}{connections:>12,}{cpu_ms:>9.2f}{load.answered / load.seconds:>9,.0f}"
            f"{load.median_ms - direct.median_ms:>10,.1f}{load.p99_ms:>9,.0f}"
            f"{memory_mib(*proxy.pids):>7,.0f}{load.failed:>8}",
            flush=True,
        )
        results[connections] = cpu_ms, load.failed
    return results


async def measure_batches(proxy, batches=10):
    """As a run calls it: in batches, with every generation stored under a key."""
    cpu_before, began = cpu_s(*proxy.pids), time.perf_counter()
    async with httpx.AsyncClient(base_url=proxy.url, headers=HEADERS, trust_env=False, timeout=120) as http:
        for batch in range(batches):
            calls = [BODY | {"id": str(n), "idempotency_key": f"{batch}:{n}"} for n in range(BATCH_CALLS)]
            reply = await http.post("/v1/generations/batch", json={"requests": calls})
            assert reply.text.count(ANSWER) == BATCH_CALLS
    total = batches * BATCH_CALLS
    cpu_ms = (cpu_s(*proxy.pids) - cpu_before) * 1000 / total
    print(f"{'':<9}{'keyed batch':>12}{cpu_ms:>9.2f}{total / (time.perf_counter() - began):>9,.0f}")


async def main(programs):
    print("          connections   CPU-ms  calls/s  added ms   p99 ms    MiB  failed")
    with tempfile.TemporaryDirectory() as temporary, instant_upstream() as upstream:
        folder = Path(temporary)
        async with windvane(folder, upstream) as proxy:
            ours = await measure(proxy, upstream)
            await measure_batches(proxy)
        holds = ours[1000][1] == 0 and ours[1000][0] < 2 * ours[64][0]
        print(f"At 1,000 connections, no failure and under twice the CPU a call: {holds}.")
        for peer in (each for each in (litellm, portkey) if programs[each.__name__]):
            async with peer(programs[peer.__name__], folder, upstream) as proxy:
                ratio = (await measure(proxy, upstream))[64][0] / ours[64][0]
            needed = NEEDED_RATIOS[peer.__name__]
            print(
                f"At 64 connections, {proxy.name} takes {ratio:.1f} times the CPU a call. Needed: {needed}."
            )
            holds &= ratio >= needed
    return holds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in NEEDED_RATIOS:
        parser.add_argument(f"--{name}", help="its program; left out if not given")
    arguments = parser.parse_args()
    isolate()
    sys.exit(0 if uvloop.run(main(vars(arguments))) else 1)
