"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

RESULTS = Path("windvane-results")

StudyPath = Annotated[Path, Parameter(help="A study file, in YAML or JSON.")]
RunId = Annotated[str, Parameter(help="The run's id.")]
Server = Annotated[
    str | None,
    Parameter(help="The address of a Windvane server. Without it, all runs here.", env_var="WINDVANE_SERVER"),
]
Out = Annotated[Path, Parameter(help="The folder for the result and the report.")]
Models = Annotated[
    list[str] | None,
    Parameter(help="A `provider/model` to take the place of the study's. Repeat it for more."),
]
Encoding = Annotated[
    str | None, Parameter(help="The code page of text files that are not Unicode, such as windows-1252.")
]
Columns = Annotated[
    list[str] | None, Parameter(help="The heading to take for a column, as in expected=gold. Once for each.")
]
Json = Annotated[bool, Parameter(help="Print JSON in place of tables.", show_default=False)]
BaselineSeries = Annotated[
    str | None, Parameter(help="Hold the run against the series of this name, without joining it.")
]
Tags = Annotated[list[str] | None, Parameter(help="A tag, as KEY=VALUE. Give it once for each.")]
