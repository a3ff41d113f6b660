"""What a reply adds to the ledger, however it ended."""

from dataclasses import asdict

from webapp.protocol.events import Json
from webapp.protocol.fold import MessageFold
from webapp.protocol.usage import Usage, count
from webapp.store.budgets import Tab
from webapp.store.ledger import Line
from webapp.usage.calendar import today
from webapp.usage.prices import Prices

BYTES_PER_TOKEN = 4
MAX_MODEL_CHARS = 100
SCRIPTED_MODEL = "scripted demo"


def model_name(named: object) -> str:
    """A name from a request or a response, made fit to store."""
    usable = isinstance(named, str) and named.isprintable() and 0 < len(named) <= MAX_MODEL_CHARS
    return str(named) if usable else "unknown"


def tokens_in(body: bytes) -> int:
    """A rough count. An attachment's size says nothing of its tokens, so then there is none."""
    return 0 if b'"base64"' in body else len(body) // BYTES_PER_TOKEN


def line_for(tab: Tab, folds: list[MessageFold], prices: Prices, *, abandoned: bool) -> Line:
    """The upstream bills for what it wrote, even if it never came to say how much that was."""
    messages = [_counted(fold) for fold in folds if fold.started]
    if abandoned and not messages and tab.prompt_tokens:
        messages = [{"usage": {"input_tokens": tab.prompt_tokens}}]
    costs = [] if tab.scripted else [prices.charge(message, tab.model) for message in messages]
    answering = messages[-1].get("model") if messages else None
    return Line(
        tab.owner_id,
        today().isoformat(),
        tab.key_id,
        SCRIPTED_MODEL if tab.scripted else model_name(answering or tab.model),
        requests=1,
        **asdict(Usage.of(*messages)),
        estimated=int(any(message.get("stop_reason") is None for message in messages)),
        unpriced=int(None in costs),
        cost=sum(filter(None, costs)),
    )


def _counted(fold: MessageFold) -> Json:
    """The count of output comes with the stop reason. Without it, what was streamed has to stand in."""
    message = fold.message
    if fold.stop_reason is None:
        reported = count(message, "usage", "output_tokens")
        message["usage"]["output_tokens"] = max(reported, fold.written_bytes // BYTES_PER_TOKEN)
    return message
