"""The `windvane` command, as a person would type it."""

import asyncio
from dataclasses import dataclass

import yaml

from tests.support.processes import WINDVANE, environment


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str


class Shell:
    """A folder, and the variables that commands get there."""

    def __init__(self, folder, **variables):
        self.folder = folder
        self.env = environment(**{"WINDVANE_HOME": folder / "home"} | variables)

    def write(self, name, content):
        (self.folder / name).write_text(content if isinstance(content, str) else yaml.safe_dump(content))

    def read(self, name):
        return (self.folder / name).read_text()

    async def start(self, *arguments, program=WINDVANE):
        pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
        return await asyncio.create_subprocess_exec(
            program, *arguments, cwd=self.folder, env=self.env, **pipes
        )

    async def run(self, *arguments, status=0, program=WINDVANE):
        """Fails the test on any other exit status, and on a traceback."""
        return await finish(await self.start(*arguments, program=program), status)


async def finish(process, status):
    try:
        stdout, stderr = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    done = Finished(process.returncode, stdout.decode(), stderr.decode())
    assert done.status == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done
