"""YAML as dicts, lists and text, built from the parser's events.

A YAML loader would turn `007` into 7 and `no` into false, keep the last of two equal keys without
a word, and follow aliases and nesting without limit.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import yaml

from windvane.formats.json_parser import Bare
from windvane.formats.size_limits import too_deep, too_many_rows
from windvane_api import limits
from windvane_api.problems import ProblemError, invalid, too_large, too_many

Steps = tuple[str | int, ...]  # The keys and positions that lead to a value.

_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LIST_ITEM = re.compile(r"\n *- ")
_TAG_PREFIX = "tag:yaml.org,2002:"
_TAGS = {_TAG_PREFIX + name for name in ("str", "int", "float", "bool", "null", "seq", "map")}
_CHARACTERS_PER_NODE = 100  # An alias of a long text costs as much as many short values.


def parse_yaml(text: str) -> Any:
    """The file's one document. An empty value is `None`."""
    if len(text.encode()) > limits.YAML_BYTES:
        raise too_large("The size of a YAML file", limits.YAML_BYTES, "Put its questions in a CSV file.")
    if any(islice(_LIST_ITEM.finditer(text), limits.TABLE_ROWS, None)):
        raise too_many_rows()
    if (pasted := text.find("\n\xa0")) >= 0:  # YAML would take these for the start of a key.
        line = text.count("\n", 0, pasted) + 2
        raise invalid(f"Line {line}: it is indented with no-break spaces, as web pages are. Use plain ones.")
    try:
        return _Builder(text).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.find(chr(int(error.character)))) + 1
        raise invalid(f"Line {line}: YAML allows no control characters. Remove them.") from None


def line_of(text: str, steps: Steps) -> int | None:
    """The line of a value in YAML or JSON, or else of the nearest thing that holds it."""
    line = None
    if len(text) > limits.MIB:  # Parsing it again would take seconds, and the field's path says enough.
        return None
    with suppress(yaml.YAMLError):
        node = yaml.compose(text, _PARSER)
        for step in steps:
            if isinstance(node, yaml.MappingNode):
                found = [(key, value) for key, value in node.value if key.value == step]
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                found = [(item, item) for item in node.value[step : step + 1]]
            else:
                break
            if not found:
                break
            start, node = found[0]
            line = start.start_mark.line + 1
    return line


class _Builder:
    def __init__(self, text: str) -> None:
        self._events: Iterator[yaml.Event] = yaml.parse(text, _PARSER)
        self._anchors: dict[str, tuple[object, int, int]] = {}  # The value, its nodes and its height.
        self._nodes = 0
        self._aliased_nodes = 0
        self._deepest = 0

    def document(self) -> object:
        found = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self._events), depth=0)
                if found is not None and value is not None:
                    raise _error(event, "a second document starts here. Remove the `---`.")
                found = found if value is None else value
        return found

    def _value(self, event: yaml.Event, depth: int) -> object:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        assert isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent)
        if event.tag is not None and event.tag not in _TAGS:
            raise _error(event, f"the tag {event.tag!r} has no meaning here. Put quotes around the value.")
        nodes_before, deepest_before, self._deepest = self._nodes, self._deepest, depth
        value = self._scalar(event) if isinstance(event, yaml.ScalarEvent) else self._branch(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._nodes - nodes_before, self._deepest - depth
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _scalar(self, event: yaml.ScalarEvent) -> str | None:
        self._nodes += 1 + len(event.value) // _CHARACTERS_PER_NODE
        if event.style or event.tag == _TAG_PREFIX + "str":
            return event.value
        return Bare(event.value) if event.value else None

    def _branch(self, event: yaml.CollectionStartEvent, depth: int) -> object:
        self._nodes += 1
        self._reach(depth)
        if isinstance(event, yaml.MappingStartEvent):
            return self._mapping(depth)
        items = [self._value(item, depth) for item in islice(self._members(), limits.TABLE_ROWS + 1)]
        if len(items) > limits.TABLE_ROWS:
            raise too_many_rows()
        return items

    def _mapping(self, depth: int) -> dict[str, object]:
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        for event in self._members():
            key = self._value(event, depth)
            if not isinstance(key, str):
                raise _error(event, "a key must be text. If this is a value, put quotes around it.")
            if key in own:
                raise _error(event, f"the key `{key}` stands twice. Keep one of them.")
            value = self._value(next(self._events), depth)
            if key != "<<":
                own[str(key)] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise _error(event, "`<<` merges mappings only. Give it an alias of one.")
                merged = source | merged
        return merged | own

    def _members(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _alias(self, event: yaml.AliasEvent, depth: int) -> object:
        if event.anchor not in self._anchors:
            raise _error(
                event, f"`*{event.anchor}` names no earlier anchor. If it is text, put quotes around it."
            )
        value, nodes, height = self._anchors[event.anchor]
        self._nodes += nodes
        self._aliased_nodes += nodes
        if self._aliased_nodes > limits.YAML_ALIAS_NODES:
            raise too_many("Values that YAML aliases expand to", limits.YAML_ALIAS_NODES, "Use fewer.")
        self._reach(depth + height)
        return value

    def _reach(self, depth: int) -> None:
        if depth > limits.NESTING_DEPTH:
            raise too_deep()
        self._deepest = max(self._deepest, depth)


def _error(event: yaml.Event, message: str) -> ProblemError:
    return invalid(f"Line {event.start_mark.line + 1}: {message}" if event.start_mark else message)


def _syntax_error(error: yaml.MarkedYAMLError) -> ProblemError:
    if "nesting depth" in (error.problem or ""):  # libyaml looks ahead, and meets its own limit first.
        return too_deep()
    if "cannot start any token" in (error.problem or ""):
        error.problem, error.context_mark = "a tab, or a sign such as @ or `, starts a key or a value", None
    mark, opened = error.problem_mark, error.context_mark
    place = f"Line {mark.line + 1}, column {mark.column + 1}" if mark else "The file"
    since = f", {error.context} from line {opened.line + 1}" if opened else ""
    return invalid(
        f"{place}: not valid YAML ({error.problem}{since}). Indent with spaces, and put single quotes "
        "around text that holds `: `, a backslash or a bracket."
    )
