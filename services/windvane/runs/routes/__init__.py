"""The runs service's HTTP routes."""

from typing import Annotated

from litestar.params import PathParameter

RunId = Annotated[str, PathParameter(description="The run's id.")]
