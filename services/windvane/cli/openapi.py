"""`windvane openapi`."""

import asyncio
import json
from pathlib import Path

from windvane.chassis.openapi import openapi_document
from windvane.chassis.server import create_app
from windvane.chassis.settings import Settings
from windvane.cli.hosting import API_SERVICES, build
from windvane_api.problems import invalid


async def write_openapi(folder: Path, check: bool) -> None:
    files = {folder / f"{name}.json": _description(name) for name in API_SERVICES}
    await asyncio.to_thread(_check if check else _write, files)


def _description(name: str) -> str:
    settings = Settings.from_env({})
    app = create_app([build(name, settings)], settings, asyncio.Event())
    return json.dumps(openapi_document(app), indent=2) + "\n"


def _write(files: dict[Path, str]) -> None:
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)


def _check(files: dict[Path, str]) -> None:
    for file, text in files.items():
        if not file.exists() or file.read_text() != text:
            raise invalid(f"{file} is not current.", f"Run `windvane openapi {file.parent}`.")
