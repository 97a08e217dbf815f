"""The `windvane` command, which wires the rest together."""

import sys

from cyclopts import CycloptsError

from windvane.cli.commands import app
from windvane.cli.exit_status import Exit
from windvane.cli.streams import tolerate_closed_streams


def main() -> None:
    tolerate_closed_streams()
    try:
        status = app(exit_on_error=False, result_action="return_value")
    except CycloptsError:
        status = Exit.BAD_INPUT
    except KeyboardInterrupt:
        status = Exit.UNFINISHED
    sys.exit(status or Exit.OK)
