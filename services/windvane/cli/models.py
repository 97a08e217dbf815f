"""`windvane models fetch`."""

import asyncio

from windvane.chassis.settings import Settings
from windvane.cli.terminal import print_text
from windvane.scoring.entailment.files import REPOSITORY, fetch


async def fetch_models() -> None:
    files = await asyncio.to_thread(fetch, Settings.from_env().models_dir)
    print_text(f"{REPOSITORY} is in {files['model.safetensors'].parent}.")
