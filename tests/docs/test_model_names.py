"""The hosted models that the manual, the examples and the manifests name must still be served."""

import inspect
import re
from typing import get_args

from openai.types.shared import chat_model

from tests.support.shared import ROOT

SOURCES = ["README.md", "docs/*.md", "k8s/**/*.yaml", "infra/**/*.tf", "services/**/*.yaml", "openapi/*.json"]


def test_every_openai_model_named_is_current_by_the_sdk():
    texts = [file.read_text() for pattern in SOURCES for file in ROOT.glob(pattern)]
    named = {name for text in texts for name in re.findall(r"\bopenai/((?:gpt|o\d)[\w.-]*\w)", text)}
    # The SDK lists shutdown dates only in the text that follows the type.
    _, _, notices = inspect.getsource(chat_model).partition("Deprecated values:")
    deprecated = set(re.findall(r'"([\w.-]+)"', notices))
    assert named
    assert "gpt-4o-mini" in deprecated
    assert named <= set(get_args(chat_model.ChatModel)) - deprecated
