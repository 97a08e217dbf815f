import pytest

from tests.formats.saving import refusal
from windvane.formats.tree import untyped
from windvane.formats.yaml_parser import parse_yaml
from windvane_api import limits


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[5, '5', !!str 5, 007, no, null, 'null']", [5, "5", "5", "007", "no", None, "null"]),
        ("a:\nb: ''", {"a": None, "b": ""}),
        ("---\na: b\n---\n", {"a": "b"}),
        ("# nothing", None),
        (
            "[&a {x: a}, &b {x: b, y: b}, {<<: [*a, *b], z: c}]",
            [{"x": "a"}, {"x": "b", "y": "b"}, {"x": "a", "y": "b", "z": "c"}],
        ),
    ],
)
def test_values_stay_as_written(text, value):
    assert untyped(parse_yaml(text)) == value


@pytest.mark.parametrize("second_line", ["b: *bold", "b: &loop [*loop]", "[b]: c", "<<: text", "a: again"])
def test_a_fault_has_its_line(second_line):
    assert refusal(parse_yaml, f"a: first\n{second_line}\n").line == 2


def test_aliases_cannot_nest_past_the_limit():
    text = f"a: &a {'[' * 40}{']' * 40}\nb: {'[' * 40}*a{']' * 40}"
    assert f"the limit is {limits.NESTING_DEPTH}" in refusal(parse_yaml, text).detail


def test_an_alias_of_a_long_text_counts_by_its_length():
    text = f"a: &a {'x' * 1_000_000}\nb: [{'*a, ' * 11}]"
    assert f"the limit is {limits.YAML_ALIAS_NODES:,}" in refusal(parse_yaml, text).detail


def test_too_many_values_are_refused_before_they_are_loaded(monkeypatch):
    monkeypatch.setattr(limits, "YAML_VALUES", 5)
    assert parse_yaml("{a: b, c: d}") == {"a": "b", "c": "d"}
    assert "the limit is 5" in refusal(parse_yaml, "{a: b, c: [d]}").detail


def test_an_alias_means_the_latest_anchor_of_its_name():
    assert parse_yaml("[&a one, *a, &a two, *a]") == ["one", "one", "two", "two"]
