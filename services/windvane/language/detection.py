"""Which language a text is in, by its script or its commonest words."""

import re
from collections import defaultdict
from functools import cache

from windvane.language.lexicon import DEFAULT_LANGUAGE, read_word_lists

_SAMPLE = 20_000  # In characters.
_OTHER = "other"
# A word in lower case or at a sentence's start: one with a capital elsewhere may be part of a foreign name.
_WORD = re.compile(r"(?:^|(?<=[.!?,] )|(?<=[\n¿¡]))[A-ZÀ-Þ][a-zß-ɏ']*|\b[a-zß-ɏ][a-zß-ɏ']*")
_SCRIPTS = {
    "ar": re.compile("[\u0620-\u065f]+"),
    "zh": re.compile("[\u3040-\u30ff\u3400-\u9fff]{1,2}"),
    _OTHER: re.compile("[\u0370-\u05ff\u0900-\u10ff\uac00-\ud7af]{2,}"),
}
_KANA = re.compile("[\u3040-\u30ff]")


def detect_language(text: str, default: str | None = DEFAULT_LANGUAGE) -> str | None:
    """None for one that has no lexicon. `default` stands unless there is more of another."""
    text, markers = text[:_SAMPLE].replace("’", "'"), _markers()
    counts: dict[str, float] = defaultdict(float)
    for weights in filter(None, map(markers.get, map(str.lower, _WORD.findall(text)))):
        for code, weight in weights.items():
            counts[code] += weight
    for code, script in () if text.isascii() else _SCRIPTS.items():
        counts[code] += len(script.findall(text))
    best = max(counts, key=counts.__getitem__) if counts else _OTHER
    if counts[best] < counts[default or _OTHER] + 1:
        return default
    if best == "zh" and (default == "ja" or _KANA.search(text)):
        return "ja"
    return None if best == _OTHER else best


@cache
def _markers() -> dict[str, dict[str, float]]:
    markers: dict[str, dict[str, float]] = {}
    for code, words in read_word_lists(".", "markers").items():
        for word in words.split():
            markers.setdefault(word.rstrip("?"), {})[code] = 0.5 if word.endswith("?") else 1
    return markers
