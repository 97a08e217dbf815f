"""YAML as dicts, lists and text. PyYAML's base loader leaves `007` and `no` as they were written."""

import re
from contextlib import suppress
from itertools import islice
from typing import Any

import yaml

from windvane.formats.json_parser import Unquoted
from windvane.formats.size_limits import check_shape, too_deep, too_many_rows
from windvane_api import limits
from windvane_api.problems import FieldPath, ProblemError, invalid, too_large, too_many

_LIST_ITEM = re.compile(r"\n *- ")
_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map")}
_CHARACTERS_PER_VALUE = 100  # An alias of a long text costs as much as many short values.
_USE_CSV = "Put its questions in a CSV file."


class YamlSyntaxError(ProblemError):
    """The text is no YAML at all, so it may have been meant as something else."""


class _Loader(yaml.composer.Composer, yaml.CBaseLoader):
    """libyaml's parser under PyYAML's composer, since libyaml's own can be given no limits."""

    DEFAULT_SCALAR_TAG = ""  # type: ignore[misc]  # Tells `5` from `!!str 5`.
    _depth = _values = _aliased_values = 0

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        yaml.composer.Composer.__init__(self)

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._depth, self._values = self._depth + 1, self._values + 1
        if self._depth > limits.NESTING_DEPTH + 1:
            raise too_deep()
        if self._values > limits.YAML_VALUES:  # Each takes some 500 bytes.
            raise too_many("Keys and values in a YAML file", limits.YAML_VALUES, _USE_CSV)
        if isinstance(event := self.peek_event(), yaml.ScalarEvent | yaml.CollectionStartEvent):
            self.anchors.pop(event.anchor, None)  # YAML lets an anchor be defined again, and PyYAML does not.
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        if node.tag and node.tag not in _TAGS:
            raise _error(node, f"the tag {node.tag!r} has no meaning here.", "Put quotes around the value.")
        if node in self.constructed_objects:
            self._aliased_values += _count_values(self.constructed_objects[node])
            if self._aliased_values > limits.YAML_ALIAS_NODES:
                raise too_many("Values that YAML aliases expand to", limits.YAML_ALIAS_NODES, "Use fewer.")
        return super().construct_object(node, deep)

    def construct_scalar(self, node: Any) -> Any:
        if node.style or node.tag.endswith(":str"):
            return node.value
        return Unquoted(node.value) if node.value else None

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        """The base loader would keep the last of two equal keys without a word, and knows no `<<`."""
        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        for key_node, value_node in node.value:
            key, value = self.construct_object(key_node), self.construct_object(value_node)
            if not isinstance(key, str):
                raise _error(key_node, "a key must be text.", "If this is a value, put quotes around it.")
            if key in own:
                raise _error(key_node, f"the key `{key}` stands twice.", "Keep one of them.")
            if key != "<<":
                own[str(key)] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise _error(key_node, "`<<` merges mappings only.", "Give it an alias of one.")
                merged = source | merged
        return merged | own


def parse_yaml(text: str) -> Any:
    """The file's one document. An empty value is `None`."""
    if len(text.encode()) > limits.YAML_BYTES:
        raise too_large("The size of a YAML file", limits.YAML_BYTES, _USE_CSV)
    if any(islice(_LIST_ITEM.finditer(text), limits.TABLE_ROWS, None)):
        raise too_many_rows()
    if (pasted := text.find("\n\xa0")) >= 0:  # YAML would take these for the start of a key.
        line = text.count("\n", 0, pasted) + 2
        raise invalid("it is indented with no-break spaces, as web pages are.", "Use plain ones.", line=line)
    try:
        return _load(text)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, text.find(chr(int(error.character)))) + 1
        raise invalid("YAML allows no control characters.", "Remove them.", line=line) from None


def line_of(text: str, path: FieldPath) -> int | None:
    """The line of a value in YAML or JSON, or else of the nearest thing that holds it."""
    line = None
    if len(text) > limits.MIB:  # Parsing it again would take seconds, and the field's path says enough.
        return None
    with suppress(yaml.YAMLError, ProblemError):
        node = yaml.compose(text, _Loader)
        for step in path:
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


def _load(text: str) -> object:
    root, loader = None, _Loader(text)
    while loader.check_node():
        start, document = loader.peek_event(), loader.get_data()
        if root is not None and document is not None:
            raise _error(start, "a second document starts here.", "Remove the `---`.")
        root = root if document is None else document
    check_shape(root)
    return root


def _count_values(value: object) -> int:
    count, pending = 0, [value]
    while pending:
        each = pending.pop()
        count += 1 + (len(each) // _CHARACTERS_PER_VALUE if isinstance(each, str) else 0)
        if isinstance(each, list | dict):
            pending += [*each, *each.values()] if isinstance(each, dict) else each
    return count


def _error(node: Any, cause: str, remedy: str) -> ProblemError:
    return invalid(cause, remedy, line=node.start_mark.line + 1)


def _syntax_error(error: yaml.MarkedYAMLError) -> ProblemError:
    if "nesting depth" in (error.problem or ""):  # libyaml looks ahead, and meets its own limit first.
        return too_deep()
    if "cannot start any token" in (error.problem or ""):
        error.problem, error.context_mark = "a tab, or a sign such as @ or `, starts a key or a value", None
    mark, opened = error.problem_mark, error.context_mark
    since = f", {error.context} from line {opened.line + 1}" if opened else ""
    return YamlSyntaxError.of(
        400,
        "invalid_input",
        f"not valid YAML ({error.problem}{since}).",
        "Indent with spaces, and put single quotes around text that holds `: `, `*`, a backslash "
        "or a bracket.",
        line=mark.line + 1 if mark else None,
        column=mark.column + 1 if mark else None,
    )
