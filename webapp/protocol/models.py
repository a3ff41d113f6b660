"""How the API names models and their levels of effort."""

import re
from typing import Literal, get_args

Effort = Literal["low", "medium", "high", "xhigh", "max"]
EFFORTS: tuple[str, ...] = get_args(Effort)


def undated(model_id: str) -> str:
    """The alias of a dated model: `claude-haiku-4-5` for `claude-haiku-4-5-20251001`."""
    return re.sub(r"-\d{8}$", "", model_id)
