"""Warnings that hold for either kind of study."""

from collections.abc import Iterator, Sequence, Set


def about_serving(model: str, served: Set[str], refused_params: Set[str]) -> Iterator[str]:
    if len(served) > 1:
        yield (
            f"{model}: the served model changed during the run ({listed(served)}), "
            "so the figures mix them. Pin one version."
        )
    if refused_params:
        yield f"{model}: the provider refused {listed(refused_params)}, so the calls went without."


def about_earlier_serving(model: str, served: Set[str], earlier: Set[str]) -> Iterator[str]:
    if served and earlier and served != earlier:
        yield (
            f"{model}: the served model changed since the earlier run, "
            f"from {listed(earlier)} to {listed(served)}."
        )


def listed(names: Set[str] | Sequence[str]) -> str:
    """A sequence keeps its order, and has room for the whole battery. A set may be of any size."""
    ordered, most = (sorted(names), 5) if isinstance(names, Set) else (names, 14)
    return ", ".join(ordered[:most]) + (f" and {len(ordered) - most:,} more" if len(ordered) > most else "")
