"""What the command's flags add to a study."""

import msgspec

from windvane.chassis.decoding import decode
from windvane_api import Study
from windvane_api.problems import invalid


def read_tags(flags: list[str] | None) -> dict[str, str]:
    tags = {}
    for flag in flags or ():
        key, equals, value = flag.partition("=")
        if not (key and equals and value):
            raise invalid(f"--tag {flag!r} lacks a key or a value.", "Write --tag KEY=VALUE.")
        tags[key] = value
    return tags


def with_flags(study: Study, baseline_series: str | None, tags: list[str] | None = None) -> Study:
    if baseline_series is None and not tags:
        return study
    study.tags = study.tags | read_tags(tags)
    if baseline_series is not None:
        study.analysis.baseline_series, study.analysis.baseline_run = baseline_series, None
    return decode(msgspec.json.encode(study), Study)
