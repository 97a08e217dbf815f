"""How a credibility reply is coded, in words."""

from windvane.credibility.battery import Battery
from windvane_api.responses import StoredResponse


def coded_outcome(battery: Battery, response: StoredResponse) -> str | None:
    """Such as `sunny/correct`, for each source. None for a response that has no text to code."""
    if response.text is None or response.manipulation is None:
        return None
    text = "" if response.finish == "refusal" else response.text
    codings = battery.coder(response.manipulation).code(text, tuple(response.options or ()))
    words = {True: "correct", False: "incorrect", None: "uncoded"}
    return "; ".join("/".join(filter(None, [each.forecast, words[each.correct]])) for each in codings)
