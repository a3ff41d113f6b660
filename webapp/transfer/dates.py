"""Dates as other products write them."""

import re
from datetime import UTC, datetime

from webapp.transfer.records import Broken

Date = str | float | None


def seconds(date: Date) -> float | None:
    """From ISO 8601, which is in UTC unless it says otherwise, or from Unix seconds or milliseconds."""
    if not date:
        return None
    try:
        if isinstance(date, float) or re.fullmatch(r"\d{9,}(\.\d+)?", date):
            found = float(date) / (1000 if float(date) >= 1e11 else 1)
        else:
            moment = datetime.fromisoformat(date.strip())
            found = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except ValueError:
        raise Broken(f"the date {date!r:.50} is neither ISO 8601 nor Unix time") from None
    return found if 0 < found < 1e11 else None
