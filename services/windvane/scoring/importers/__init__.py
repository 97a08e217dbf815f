"""Answers from other tools' logs and from tables. Each format is one file, named in `detect.py`."""
