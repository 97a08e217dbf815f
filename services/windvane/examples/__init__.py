"""The studies that ship with Windvane."""

from pathlib import Path

FOLDER = Path(__file__).parent
STARTER = FOLDER / "starter.yaml"
HELP_CENTRE = FOLDER / "help-centre"
DEMO_STUDIES = {kind: FOLDER / f"demo-{kind}.yaml" for kind in ("content", "credibility")}


def shipped_files() -> list[Path]:
    """The example studies, and the files that they name."""
    return sorted(
        file for file in FOLDER.iterdir() if file.suffix in (".yaml", ".csv", ".pdf") and file != STARTER
    )


def help_centre_files() -> list[Path]:
    """The guide's articles, questions and assistant."""
    return sorted(file for file in HELP_CENTRE.rglob("*.*") if "__pycache__" not in file.parts)
