"""Models that run on this machine, each behind llama.cpp's server in a process of its own."""

import asyncio
import sys
from collections import defaultdict
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import msgspec

from windvane.chassis.validation import suggestion
from windvane_api.problems import ProblemError, invalid, invalid_value, parse_problem
from windvane_api.wire import Strict


class LocalModel(Strict, kw_only=True):
    """A GGUF file on this machine, or a Hugging Face repository and the GGUF `file` in it.

    A repository without a `file` is converted, which works for the SmolLM family.
    """

    gguf: str | None = None
    repository: str | None = None
    file: str | None = None
    context_tokens: Annotated[int, msgspec.Meta(ge=256)] = 8192

    def __post_init__(self) -> None:
        if (self.gguf is None) == (self.repository is None):
            raise invalid_value(
                "A local model needs either `gguf` or `repository`.", "Give exactly one of them."
            )


BUILT_IN = {
    "smollm2-135m": LocalModel(repository="HuggingFaceTB/SmolLM2-135M-Instruct"),
    "smollm2-360m": LocalModel(repository="HuggingFaceTB/SmolLM2-360M-Instruct"),
}


class _Server(NamedTuple):
    process: asyncio.subprocess.Process
    base_url: str


class LocalModels:
    """Starts each model when it is first asked for, and stops them all when the block is left."""

    def __init__(self, home: Path, listed: Mapping[str, LocalModel]) -> None:
        self.models = {**BUILT_IN, **listed}
        self._folder = home / "models"
        self._servers: dict[str, _Server] = {}
        self._starting: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for server in self._servers.values():
            await _stop(server.process)

    def require_known(self, name: str) -> None:
        if name not in self.models:
            remedy = suggestion(name, self.models)
            raise invalid(f"There is no local model {name!r}.", remedy, code="unknown_model")

    async def base_url(self, name: str) -> str:
        """Where the model speaks the OpenAI protocol. Its first use downloads it."""
        self.require_known(name)
        async with self._starting[name]:
            if name not in self._servers or self._servers[name].process.returncode is not None:
                self._servers[name] = await self._start(name)
            return self._servers[name].base_url

    async def _start(self, name: str) -> _Server:
        if not find_spec("xllamacpp"):
            remedy = "Install Windvane with its `local` extra, or choose another provider."
            raise _unavailable(name, None, remedy)
        # It shares our stderr for its progress bar, and ends by itself once our end of its stdin closes.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "windvane.local.llama_server"),
            *(self._folder, name, msgspec.json.encode(self.models[name]).decode()),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        assert process.stdout is not None
        try:
            line = (await process.stdout.readline()).strip()
            if problem := parse_problem(line):
                raise _unavailable(name, problem.cause, problem.remedy or "")
            if not line.startswith(b"http://"):
                raise _unavailable(name, "Its server ended.", f"See {self._folder / 'llama.log'}.")
        except BaseException:
            await _stop(process)
            raise
        return _Server(process, line.decode())


async def _stop(process: asyncio.subprocess.Process) -> None:
    if process.returncode is None:
        process.kill()
    await process.communicate()


def _unavailable(name: str, why: str | None, remedy: str) -> ProblemError:
    return invalid(f"local/{name} cannot run. {why or ''}".rstrip(), remedy, code="local_model_unavailable")
