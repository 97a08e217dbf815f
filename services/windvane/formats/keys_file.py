"""The keys file on disk: following its changes, and adding a key to its text."""

import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any
from weakref import WeakSet

import yaml
from msgspec.structs import asdict
from opentelemetry import metrics
from opentelemetry.metrics import CallbackOptions, Observation

from windvane.chassis.keys import KeyEntry, KeysFile
from windvane.chassis.settings import Settings
from windvane.formats.text import decode_text
from windvane.formats.tree import Tree
from windvane_api.problems import ProblemError, errors_at, invalid
from windvane_api.teams import DEFAULT_TEAM

log = logging.getLogger(__name__)


def with_keys_file(settings: Settings) -> Settings:
    """Settings that follow their keys file. At the start, a faulty one is an error."""
    if settings.keys_path is None:
        return settings
    return replace(settings, keys_file=WatchedKeysFile(settings.keys_path))


def read_text(path: Path) -> str:
    try:
        with errors_at(file=str(path)):
            return decode_text(path.read_bytes())
    except OSError as error:
        cause = f"The keys file {path} cannot be read ({error.strerror})."
        raise invalid(cause, "Correct WINDVANE_KEYS_FILE, or make one with `windvane keys new`.") from None


def parse_keys(text: str, path: Path) -> KeysFile:
    with errors_at(file=str(path)):
        tree = Tree.parse(text)
        content = tree.convert(tree.root or {}, KeysFile)
        if "keys" not in (tree.root or {}):  # An editor may be halfway through saving it.
            raise invalid("The field `keys` is missing.", "Add it. `keys: []` lets nobody in.")
    return content


class WatchedKeysFile:
    """Calling it gives the last good content. It looks for a change each time, so a revocation is instant."""

    def __init__(self, path: Path) -> None:
        self.faulty = False
        self._path = path
        self._version = self._version_on_disk()
        self._content = self._read()
        _watched.add(self)

    def __call__(self) -> KeysFile:
        if (version := self._version_on_disk()) != self._version:
            try:
                self._content, self.faulty = self._read(), False
                log.info("The keys file was read again")
            except ProblemError as error:
                self.faulty = True
                log.error("The keys file is faulty, so the last good one stays in use. %s", error)
            self._version = version
        return self._content

    def _version_on_disk(self) -> tuple[int, ...]:
        try:
            found = self._path.stat()
        except OSError:
            return ()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def _read(self) -> KeysFile:
        content = parse_keys(read_text(self._path), self._path)
        # Not an error, which would keep a team's last key alive after it is removed.
        for team in content.teams.keys() - {DEFAULT_TEAM, *(key.team for key in content.keys)}:
            log.warning("The team %r has settings in the keys file, but no key. Is it misspelt?", team)
        return content


def _observe(_: CallbackOptions) -> list[Observation]:
    files = list(_watched)
    for file in files:
        file()
    return [Observation(int(any(file.faulty for file in files)))]


_watched: WeakSet[WatchedKeysFile] = WeakSet()
metrics.get_meter(__name__).create_observable_gauge(
    "windvane.keys_file.faulty", [_observe], description="1 while an older keys file stays in use."
)


def with_key(text: str, key: KeyEntry) -> str:
    """The text of a sound file with one more key. The rest stays as it was written, comments too."""
    fields = ", ".join(
        f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in asdict(key).items()
    )
    entry = f"{{{fields}}}"
    if text.lstrip().startswith("{"):  # JSON stays JSON.
        entry = json.dumps(asdict(key))
    root: Any = yaml.compose(text)
    keys = next(value for name, value in root.value if name.value == "keys")
    start, end = keys.start_mark.index, keys.end_mark.index
    if not (isinstance(keys, yaml.SequenceNode) and keys.value):
        empty = f" [{entry}]" if root.flow_style else f"\n  - {entry}"
        return f"{text[:start].rstrip(' ')}{empty}{text[end:]}"
    if keys.flow_style:
        return f"{text[: start + 1]}{entry}, {text[start + 1 :]}"
    # First in the list, where no comment above or beside another key comes to stand by it.
    line_end = text.index("\n", next(name for name, value in root.value if value is keys).end_mark.index)
    return f"{text[:line_end]}\n{' ' * keys.start_mark.column}- {entry}{text[line_end:]}"
