"""Prices a reply from genai-prices, or from the operator's own rates."""

import functools
import importlib
import json
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import gevent
import msgspec

from webapp.errors import SetupError
from webapp.protocol.events import Json
from webapp.protocol.usage import Usage, count
from webapp.threads import in_thread
from webapp.usage.calendar import today

Dollars = Annotated[float, msgspec.Meta(ge=0, le=1e9)]  # The bounds also keep out NaN and infinity.

US_ONLY_SURCHARGE = 1.1


class Rates(msgspec.Struct, forbid_unknown_fields=True):
    """Dollars for a million tokens, and for a thousand searches."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None
    cache_write_1h: Dollars | None = None
    web_searches: Dollars | None = None

    def filled_in(self) -> "Rates":
        """Cached tokens without a rate of their own cost what others do, and searches nothing."""
        cached = (self.cache_read, self.cache_write, self.cache_write_1h)
        read, write, write_1h = (self.input if rate is None else rate for rate in cached)
        return Rates(self.input, self.output, read, write, write_1h, self.web_searches or 0)


def load_overrides(file: Path) -> dict[str, Rates]:
    try:
        entries = msgspec.convert(json.loads(file.read_bytes()), dict[str, Any])
        return {model: _checked_rates(model, entry) for model, entry in entries.items()}
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError) as error:
        raise SetupError(f"Fix or remove {file}: {error}.") from error


def _checked_rates(model: str, entry: object) -> Rates:
    try:
        return msgspec.convert(entry, Rates)
    except msgspec.ValidationError as error:
        raise ValueError(f"the rates of “{model}” are wrong: {error}") from None


class Prices:
    def __init__(self, overrides: dict[str, Rates]) -> None:
        self._overrides = overrides
        # Slow and large, so an idle server does without it, and the first reply loads it while it streams.
        self._library = gevent.Greenlet(in_thread, _load_library)

    def prepare(self) -> None:
        self._library.start()

    def load(self) -> Any:
        self.prepare()
        return self._library.get()

    @property
    def loaded(self) -> bool:
        return self._library.ready()

    def cost(self, messages: list[Json]) -> dict[str, float] | None:
        """Dollars, summed over a reply's rounds. None unless every part has a known price."""
        priced = [self._price(message) for message in messages]
        parts = [each for each in priced if each is not None]
        if not parts or len(parts) < len(priced):
            return None
        cost = {name: sum(each[name] for each in parts) for name in parts[0]}
        return {name: round(dollars, 9) for name, dollars in (cost | {"total": sum(cost.values())}).items()}

    def charge(self, message: Json, asked_model: str) -> float | None:
        """Dollars for the ledger, where a fair guess is better than nothing. None if the model has no price."""
        usage = Usage.of(message)
        rates = self._rates(str(message.get("model")), usage.input_tokens)
        rates = rates or self._rates(asked_model, usage.input_tokens)
        return sum((_itemized(message, usage, rates.filled_in()) or {}).values()) if rates else None

    def ceiling(self, model: str, prompt_tokens: int, output_tokens: int) -> float | None:
        """The most that so many tokens can cost."""
        if not (rates := self._rates(model, prompt_tokens)):
            return None
        dearest = max(rates.input, rates.cache_write or 0, rates.cache_write_1h or 0)
        return 1e-6 * US_ONLY_SURCHARGE * (prompt_tokens * dearest + output_tokens * rates.output)

    def _price(self, message: Json) -> dict[str, float] | None:
        usage = Usage.of(message)
        rates = self._rates(str(message.get("model")), usage.input_tokens)
        counted = usage.input_tokens or usage.output_tokens
        return _itemized(message, usage, rates) if rates and counted else None

    def _rates(self, model: str, prompt_tokens: int) -> Rates | None:
        if model in self._overrides:
            return self._overrides[model]
        if not (listed := _listed(self.load(), model, today())):
            return None

        def rate(price: Any) -> Any:
            if not hasattr(price, "tiers"):
                return price and float(price)
            reached = [tier.price for tier in price.tiers if prompt_tokens > tier.start]
            return float(reached[-1] if reached else price.base)

        per_million = ("input", "output", "cache_read", "cache_write", "cache_write_1h")
        rates = {kind: rate(getattr(listed, f"{kind}_mtok")) for kind in per_million}
        return Rates(**rates, web_searches=rate(listed.web_searches_kcount))


def _itemized(message: Json, usage: Usage, rates: Rates) -> dict[str, float] | None:
    # Only `message_start` splits the writes. The rest are at the five minutes that Rillet asks for.
    for_an_hour = min(count(message, "usage", "cache_creation", "ephemeral_1h_input_tokens"), usage.cache_write_tokens)
    per_token = 1e-6 * (US_ONLY_SURCHARGE if message["usage"].get("inference_geo") == "us" else 1)
    lines = [
        (
            "input",
            usage.input_tokens - usage.cache_read_tokens - usage.cache_write_tokens,
            rates.input,
            per_token,
        ),
        ("output", usage.output_tokens, rates.output, per_token),
        ("cache_read", usage.cache_read_tokens, rates.cache_read, per_token),
        ("cache_write", usage.cache_write_tokens - for_an_hour, rates.cache_write, per_token),
        ("cache_write", for_an_hour, rates.cache_write_1h, per_token),
        ("searches", usage.web_searches, rates.web_searches, 1e-3),
    ]
    cost: dict[str, float] = {}
    for name, amount, rate, unit in lines:
        if amount and rate is None:
            return None
        cost[name] = cost.get(name, 0) + amount * (rate or 0) * unit
    return cost


@functools.lru_cache(maxsize=256)
def _listed(library: Any, model: str, _day: date) -> Any:
    """Kept for the day only, since the library knows when prices change."""
    try:
        return library.calc_price(library.Usage(), model, provider_id="anthropic").model_price
    except LookupError:
        return None


def _load_library() -> Any:
    library = importlib.import_module("genai_prices")
    importlib.import_module("genai_prices.data")
    return library
