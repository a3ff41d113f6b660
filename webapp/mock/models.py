"""The models that the mock lists, and what each one takes."""

import re
from dataclasses import dataclass

from webapp.protocol.events import Json
from webapp.protocol.models import EFFORTS, undated

THINKING_TYPES = ("adaptive", "enabled", "disabled", "between_tools")


@dataclass(frozen=True)
class Model:
    """The defaults describe a model that we know nothing about, which takes everything."""

    id: str
    name: str
    context: int = 1_000_000
    output: int | None = None
    thinking: tuple[str, ...] = THINKING_TYPES
    efforts: tuple[str, ...] = EFFORTS
    forces_tools: bool = True
    cache_minimum: int = 512

    def is_from(self, major: int, minor: int) -> bool:
        """Whether the id names this generation or a later one."""
        version = re.match(r"claude-[a-z]+-(\d{1,2})(?:-(\d{1,2}))?(?!\d)", self.id)
        return version is not None and (int(version[1]), int(version[2] or 0)) >= (major, minor)

    def describe(self) -> Json:
        def supports(names: tuple[str, ...], taken: tuple[str, ...]) -> Json:
            return {name: {"supported": name in taken} for name in names}

        basics = ("image_input", "pdf_input", "citations", "structured_outputs", "code_execution")
        tools = ("web_search", "code_execution")
        return {
            "type": "model",
            "id": self.id,
            "display_name": self.name,
            "created_at": "1970-01-01T00:00:00Z",
            "lifecycle": "active",
            "max_input_tokens": self.context,
            "max_tokens": self.output,
            "capabilities": {
                **supports((*basics, "batch", "async_tools", "context_management"), basics),
                "thinking": {"supported": True, "types": supports(THINKING_TYPES, self.thinking)},
                "effort": {"supported": bool(self.efforts), **supports(EFFORTS, self.efforts)},
                "server_tools": {"supported": True, **supports(tools, tools)},
            },
        }


def _flagship(model_id: str, name: str) -> Model:
    return Model(model_id, name, output=128_000, thinking=("adaptive",), forces_tools=False)


CATALOGUE = (
    _flagship("claude-sonnet-5-6", "Claude Sonnet 5.6"),
    _flagship("claude-opus-5-6", "Claude Opus 5.6"),
    _flagship("claude-fable-5-2", "Claude Fable 5.2"),
    Model("claude-haiku-5-5", "Claude Haiku 5.5", output=128_000, thinking=("adaptive", "disabled")),
    Model(
        "claude-haiku-4-5",
        "Claude Haiku 4.5",
        context=200_000,
        output=64_000,
        thinking=("enabled", "disabled"),
        efforts=(),
        cache_minimum=4096,
    ),
)


def find_model(model_id: str) -> Model:
    return next((model for model in CATALOGUE if model.id == undated(model_id)), Model(model_id, model_id))
