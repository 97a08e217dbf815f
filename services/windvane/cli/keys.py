"""`windvane keys new`."""

import os
import secrets
import shutil
from pathlib import Path

from windvane.chassis.callers import Role
from windvane.chassis.decoding import convert
from windvane.chassis.keys import KeyEntry, key_hash
from windvane.chassis.settings import Settings
from windvane.cli.terminal import print_status
from windvane.formats.keys_file import parse_keys, read_text, with_key
from windvane.local.locks import file_lock
from windvane_api.problems import invalid


async def new_key(name: str, team: str, role: Role, file: Path | None) -> None:
    path = file or Settings.from_env().keys_path
    if path is None:
        raise invalid("No keys file is named.", "Set WINDVANE_KEYS_FILE, or give --file.")
    key = f"wv_{secrets.token_urlsafe(32)}"
    entry = convert({"name": name, "team": team, "role": role, "sha256": key_hash(key)}, KeyEntry)
    try:
        _add(entry, path.resolve())
    except OSError as error:
        cause = f"The keys file {path} cannot be written ({error.strerror})."
        raise invalid(cause, "Check that its folder exists, and that you may write there.") from None
    print(key)
    print_status(f"{path} now holds this key's hash. The key itself is not shown again.")


def _add(entry: KeyEntry, path: Path) -> None:
    with file_lock(path.with_name(f".{path.name}.lock")):
        text = (read_text(path) if path.exists() else "").strip("\n") or "keys:"
        listed = parse_keys(text, path).keys
        if any((each.team, each.name) == (entry.team, entry.name) for each in listed):
            cause = f"The team {entry.team!r} has a key named {entry.name!r} already."
            raise invalid(cause, f"Choose another name, or remove that key from {path}.")
        text = with_key(f"{text}\n", entry)
        parse_keys(text, path)
        _replace(path, text.encode())


def _replace(path: Path, data: bytes) -> None:
    """In one step, since servers are reading it, and still for the same readers."""
    draft = path.with_name(f".{path.name}.new")
    draft.touch(0o600)
    draft.write_bytes(data)
    if path.exists():
        shutil.copymode(path, draft)
        os.chown(draft, path.stat().st_uid, path.stat().st_gid)
    draft.replace(path)
