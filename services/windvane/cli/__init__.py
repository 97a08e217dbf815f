"""The `windvane` command, which wires the rest together."""

import gc
import sys

from cyclopts import CycloptsError

from windvane.cli.commands import app
from windvane.cli.exit_status import Exit
from windvane.cli.streams import tolerate_closed_streams


def main() -> None:
    gc.set_threshold(20_000)  # At the default, a tenth of a command's time goes into collecting.
    tolerate_closed_streams()
    try:
        status = app(exit_on_error=False, result_action="return_value")
    except CycloptsError:
        status = Exit.BAD_INPUT
    except KeyboardInterrupt:
        status = Exit.UNFINISHED
    gc.freeze()  # Spares the last collection.
    sys.exit(status or Exit.OK)
