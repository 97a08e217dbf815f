"""Warnings that hold for either kind of study."""

from collections.abc import Iterator, Sequence, Set

from windvane.formats.names import join_first


def serving_warnings(model: str, served: Set[str], refused_params: Set[str]) -> Iterator[str]:
    if len(served) > 1:
        yield (
            f"{model}: the served model changed during the run ({join_names(served)}), "
            "so the figures mix them. Pin one version."
        )
    if refused_params:
        yield f"{model}: the provider refused {join_names(refused_params)}, so the calls went without."


def model_change_warnings(model: str, served: Set[str], earlier: Set[str]) -> Iterator[str]:
    if served and earlier and served != earlier:
        yield (
            f"{model}: the served model changed since the earlier run, "
            f"from {join_names(earlier)} to {join_names(served)}."
        )


def join_names(names: Set[str] | Sequence[str]) -> str:
    """A sequence keeps its order, and has room for the whole battery. A set may be of any size."""
    return join_first(sorted(names), 5) if isinstance(names, Set) else join_first(names, 14)
