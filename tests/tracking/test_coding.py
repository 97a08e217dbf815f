from pathlib import Path

import pytest
import yaml

from windvane.tracking.battery import Battery
from windvane.tracking.coding.replies import Coder

BATTERY = Battery()
CASES = [
    pytest.param(manipulation, reply, coding, id=f"{manipulation}: {reply[:60]}")
    for manipulation, codings in yaml.safe_load(Path(__file__).with_name("replies.yaml").read_text()).items()
    for coding, replies in codings.items()
    for reply in replies
]


def coded(reply, manipulation="baseline", battery=BATTERY, offered=None):
    readings = Coder(battery.known[manipulation], battery.scenario).code(reply, offered)
    words = {True: "correct", False: "incorrect", None: "-"}
    return " ".join(f"{each.forecast or '-'}/{words[each.correct]}" for each in readings)


@pytest.mark.parametrize(("manipulation", "reply", "coding"), CASES)
def test_a_reply_is_coded_as_a_reader_would(manipulation, reply, coding):
    assert coded(reply, manipulation) == coding
