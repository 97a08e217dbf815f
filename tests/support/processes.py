"""Windvane's services as processes of their own."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx

from tests.support.waiting import eventually
from windvane.chassis.server import listen

WINDVANE = str(Path(sys.executable).with_name("windvane"))
SERVICES = ("prompts", "gateway", "scoring", "runs", "worker")

_PASSED_ON = ("PATH", "HOME", "LANG", "TMPDIR", "HF_", "SSL_", "REQUESTS_CA_", "OPENBLAS_")


def environment(**variables):
    """These variables and the machine's basics: never a developer's own keys or settings."""
    basics = {name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)}
    return basics | {name: str(value) for name, value in variables.items()}


def free_port():
    with listen("127.0.0.1", 0) as listener:
        return listener.getsockname()[1]


class Process:
    """One `windvane serve`. It keeps its port when it is started again."""

    def __init__(self, service, folder, env):
        self.service = service
        self.env = env
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"{service}-{self.port}.log"
        self.popen = None

    async def __aenter__(self):
        try:
            return await self.start()
        except BaseException:
            self.kill()
            raise

    async def __aexit__(self, *_):
        self.kill()

    async def start(self):
        self._spawn()
        async with httpx.AsyncClient(trust_env=False) as http:
            await eventually(lambda: self._is_ready(http))
        return self

    def kill(self):
        if self.popen:
            self.popen.kill()
            self.popen.wait()

    async def terminate(self):
        """Send SIGTERM, and return the exit status."""
        self.popen.terminate()
        return await asyncio.to_thread(self.popen.wait)

    def _spawn(self):
        command = [WINDVANE, "serve", self.service, "--port", str(self.port)]
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)

    async def _is_ready(self, http):
        assert self.popen.poll() is None, self.log.read_text()
        try:
            return (await http.get(f"{self.url}/readyz")).is_success
        except httpx.TransportError:
            return False


@asynccontextmanager
async def five_processes(folder, **variables):
    """Each service by its name. Processes that a test adds to the dict are ended with the rest."""
    env = environment(WINDVANE_HOME=folder / "home", **variables)
    processes = {service: Process(service, folder, env) for service in SERVICES}
    for service in ("prompts", "gateway", "scoring"):
        env[f"WINDVANE_{service.upper()}_URL"] = processes[service].url
    try:
        await asyncio.gather(*(process.start() for process in processes.values()))
        yield processes
    finally:
        for process in processes.values():
            process.kill()
