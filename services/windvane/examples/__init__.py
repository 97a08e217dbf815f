"""The studies that ship with Windvane."""

from pathlib import Path

FOLDER = Path(__file__).parent
STARTER = FOLDER / "starter.yaml"
DEMO_STUDIES = {kind: FOLDER / f"demo-{kind}.yaml" for kind in ("content", "credibility")}


def shipped_files() -> list[Path]:
    """The example studies, and the files that they name."""
    return sorted(
        file for file in FOLDER.iterdir() if file.suffix in (".yaml", ".csv", ".pdf") and file != STARTER
    )
