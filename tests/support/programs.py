"""Programs that some tests need, and that Python's packages do not bring."""

import os
import shutil

import pytest


def program(name):
    """Its path. Without it the test is skipped, but never in CI."""
    if path := shutil.which(name):
        return path
    if os.getenv("WINDVANE_TESTS_NEED_PROGRAMS"):
        pytest.fail(f"{name} is missing, and .ci/run should have installed it")
    pytest.skip(f"{name} is not installed: .ci/run shows how to get it")
