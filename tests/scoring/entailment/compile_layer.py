"""Writes the entailment model's `layer.onnx` from the text beside it."""

from importlib.resources import files

import onnx

FOLDER = files("windvane.scoring.entailment")


def compiled():
    return onnx.parser.parse_model((FOLDER / "layer.onnxtxt").read_text()).SerializeToString()


if __name__ == "__main__":
    (FOLDER / "layer.onnx").write_bytes(compiled())
