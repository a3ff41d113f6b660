"""Who may write which reply, and the signals that reach that process."""

from collections.abc import Sequence

import sqlalchemy as sa

from webapp.protocol.events import Json
from webapp.store.columns import new_id
from webapp.store.schema import holders, leases, signals

_BEAT = holders.update().where(holders.c.id == sa.bindparam("holder")).values(beat=holders.c.beat + 1)
_GRANT = leases.insert()
_SIGNALS = sa.select(signals).join(leases).where(leases.c.holder_id == sa.bindparam("holder"))
_BEATS = sa.select(holders.c.id, holders.c.beat)
_ORPHANS = sa.select(leases.c.reply_id).where(leases.c.holder_id.is_(None))


def enrol(connection: sa.Connection) -> str:
    holder_id = new_id()
    connection.execute(holders.insert(), {"id": holder_id})
    return holder_id


def renew(connection: sa.Connection, holder_id: str | None) -> bool:
    """False if the holder's leases lapsed. Otherwise they are safe until the transaction ends."""
    return connection.execute(_BEAT, {"holder": holder_id}).rowcount == 1


def grant(connection: sa.Connection, holder_id: str, reply_id: str) -> None:
    connection.execute(_GRANT, {"holder_id": holder_id, "reply_id": reply_id})


def beats(connection: sa.Connection) -> dict[str, int]:
    return {holder.id: holder.beat for holder in connection.execute(_BEATS)}


def doubt(connection: sa.Connection, holder_id: str, beat: int) -> bool:
    """True if the holder has not moved on. A real write, so it also proves that the holder could have."""
    unmoved = holders.update().where(holders.c.id == holder_id, holders.c.beat == beat)
    return connection.execute(unmoved.values(doubts=holders.c.doubts + 1)).rowcount == 1


def dismiss(connection: sa.Connection, holder_id: str) -> None:
    """Leaves the holder's replies as orphans."""
    connection.execute(holders.delete().where(holders.c.id == holder_id))


def disown(connection: sa.Connection, reply_ids: list[str]) -> None:
    """Leaves these replies as orphans, if they were stored at all."""
    connection.execute(leases.update().where(leases.c.reply_id.in_(reply_ids)).values(holder_id=None))


def orphans(connection: sa.Connection) -> Sequence[str]:
    return connection.scalars(_ORPHANS).all()


def lock(connection: sa.Connection, reply_id: str) -> bool:
    """False if the reply has ended. Otherwise nobody else can end it until the transaction does."""
    lease = sa.select(leases.c.reply_id).where(leases.c.reply_id == reply_id).with_for_update()
    return connection.scalar(lease) is not None


def set_asking(connection: sa.Connection, reply_id: str, *, asking: bool) -> None:
    connection.execute(leases.update().where(leases.c.reply_id == reply_id).values(asking=asking))


def send_signal(connection: sa.Connection, reply_id: str, signal: Json) -> None:
    """A lease that is locked is being ended. Waiting for it could deadlock with that group commit."""
    lease = sa.select(leases.c.reply_id).where(leases.c.reply_id == reply_id)
    if connection.scalar(lease.with_for_update(read=True, key_share=True, skip_locked=True)):
        connection.execute(signals.insert(), {"id": new_id(), "reply_id": reply_id, "signal": signal})


def signals_for(connection: sa.Connection, holder_id: str | None) -> Sequence[sa.Row[str, str, Json]]:
    return connection.execute(_SIGNALS, {"holder": holder_id}).all()


def forget_signals(connection: sa.Connection, signal_ids: list[str]) -> None:
    connection.execute(signals.delete().where(signals.c.id.in_(signal_ids)))
