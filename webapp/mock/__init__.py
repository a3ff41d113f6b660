"""A scripted Claude Messages API: the keyless demo, `rillet mock` and the tests' upstream."""

from webapp.mock.answers.repertoire import DEMO_PROMPTS
from webapp.mock.server import serve

__all__ = ["DEMO_PROMPTS", "serve"]
