import functools

from tests.support.api import text_of
from tests.support.events import saying
from webapp.replies.ending import COMPLETE, Ending, save
from webapp.replies.log import Log
from webapp.replies.transcript import Transcript
from webapp.settings import Settings
from webapp.store import replies
from webapp.store.budgets import Tab
from webapp.store.migrate import open_database
from webapp.usage.prices import Prices, Rates

MODEL = "claude-sonnet-5-6"
PRICES = Prices({MODEL: Rates(2, 10)})
BROKEN_PRICES = Prices({MODEL: Rates("two", 10)})
UNSTORABLE = functools.reduce(lambda inner, _: [inner], range(100_000), [])


def ending(reply_id, prices=PRICES, **message_fields):
    transcript, events = Transcript(), saying("Kept")
    events[0]["message"] |= message_fields
    for event in ({"type": "reply_round", "request_id": None}, *events):
        transcript.add(event, 0)
    return Ending.of(Tab(reply_id, "local", "", MODEL, False), COMPLETE, Log(), transcript, 1, prices)


def test_a_reply_that_cannot_be_summed_up_or_stored_fails_alone(tmp_path):
    endings = [ending("unpriced", BROKEN_PRICES), ending("deep", extra=UNSTORABLE), ending("sound")]
    database = open_database(Settings(data_dir=tmp_path))
    with database.write() as connection:
        for each in endings:
            replies.add(connection, replies.Reply(each.reply_id, "local", None), {}, None)
        save(connection, endings)
    with database.read() as connection:
        statuses = [replies.get(connection, "local", each.reply_id).status for each in endings]
        assert statuses == [each.status for each in endings] == ["failed", "failed", "complete"]
        assert {text_of(replies.outcome_of(connection, each.reply_id)) for each in endings} == {"Kept"}
