"""A series of runs: each figure over time, the verdicts, and where the served model changed."""

from dataclasses import dataclass
from itertools import pairwise

from litestar import Response, get, post
from litestar.params import FromPath
from litestar.response import Redirect

from windvane.chassis.service import Injected
from windvane.web.site import Site, see_other
from windvane_api.runs import Headline, Series, SeriesRun

_WIDTH, _HEIGHT, _MARGIN = 600, 150, 8


@dataclass(frozen=True)
class Point:
    member: SeriesRun
    figure: Headline
    x: float
    y: float
    served_before: list[str] | None
    """Set where another model answered than in the run before."""


@dataclass(frozen=True)
class Line:
    """One model's figure from run to run, in the coordinates of an SVG."""

    model: str
    metric: str
    points: list[Point]
    band: str
    top: float
    bottom: float


@get("/ui/runs/{run_id:str}/series")
async def show_series(site: Injected[Site], run_id: FromPath[str]) -> Response[str]:
    series = await site.runs.series(run_id)
    changes = {
        later.run.id: each
        for earlier, later in pairwise(m for m in series.runs if m.served_models)
        if (each := _served_changes(earlier, later))
    }
    return await site.page(
        "series", series=series, lines=_lines(series, changes), changes=changes, size=(_WIDTH, _HEIGHT)
    )


@post("/ui/runs/{run_id:str}/reference")
async def name_reference(site: Injected[Site], run_id: FromPath[str]) -> Redirect:
    return see_other(f"/ui/runs/{(await site.runs.name_reference(run_id)).id}/series")


def _served_changes(earlier: SeriesRun, later: SeriesRun) -> dict[str, list[str]]:
    """For each model whose served model changed, what answered before."""
    return {
        model: before
        for model, served in later.served_models.items()
        if (before := earlier.served_models.get(model)) and before != served
    }


def _lines(series: Series, changes: dict[str, dict[str, list[str]]]) -> list[Line]:
    found: dict[tuple[str, str], list[tuple[int, SeriesRun, Headline]]] = {}
    for position, member in enumerate(series.runs):
        for figure in member.figures:
            found.setdefault((figure.model, figure.metric), []).append((position, member, figure))
    step = (_WIDTH - 2 * _MARGIN) / max(len(series.runs) - 1, 1)
    lines = []
    for (model, metric), entries in found.items():
        bottom = min(figure.low for _, _, figure in entries) // 0.1 / 10
        top = max(-(-max(figure.high for _, _, figure in entries) * 10 // 1) / 10, bottom + 0.1)

        def height(value: float, top: float = top, bottom: float = bottom) -> float:
            return round(_MARGIN + (top - value) / (top - bottom) * (_HEIGHT - 2 * _MARGIN), 1)

        points = [
            Point(
                member,
                figure,
                round(_MARGIN + at * step, 1),
                height(figure.value),
                changes.get(member.run.id, {}).get(model),
            )
            for at, member, figure in entries
        ]
        outline = [(each.x, each.figure.high) for each in points] + [
            (each.x, each.figure.low) for each in reversed(points)
        ]
        lines.append(
            Line(model, metric, points, " ".join(f"{x},{height(value)}" for x, value in outline), top, bottom)
        )
    return lines


ROUTES = [show_series, name_reference]
