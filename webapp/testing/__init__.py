"""Test with a scripted Claude API and a running Rillet. docs/testing.md is the guide.

pytest loads this package in every run, so it imports nothing beyond the standard library until it is used.
"""

from webapp.testing.chat import ChatPage
from webapp.testing.control import MockControl, MockRequest, QueuedReply
from webapp.testing.processes import MockProcess, RilletProcess

__all__ = ["ChatPage", "MockControl", "MockProcess", "MockRequest", "QueuedReply", "RilletProcess"]
