"""Questions for a predictor on another machine, and its answers, carried by PostgreSQL."""

import time
from collections.abc import Callable
from typing import Any

from sqlalchemy import (
    Boolean,
    Connection,
    LargeBinary,
    delete,
    func,
    insert,
    select,
    text,
    update,
)

from db.project import Project
from db.tables import column, numbered

_CHANNEL = "matsci_questions"
_POLL_SECONDS = 0.004
_KEPT = 1000
# Each predictor holds this lock, shared with the others, for as long as it listens.
_PRESENT = 1
_ANYBODY = text(
    f"SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND classid = 0 "
    f"AND objid = {_PRESENT} AND database = "
    "(SELECT oid FROM pg_database WHERE datname = current_database())"
)

questions = numbered(
    "live_questions",
    column("question", LargeBinary),
    column("taken", Boolean, default=False),
    column("answer", LargeBinary, nullable=True),
)
_q = questions.c
_OLDEST = select(_q.id).where(~_q.taken).order_by(_q.id).limit(1).with_for_update(skip_locked=True)
_TAKE = (
    update(questions)
    .where(_q.id == _OLDEST.scalar_subquery())
    .values(taken=True)
    .returning(_q.id, _q.question)
)


def ask(project: Project, question: bytes, seconds: float) -> bytes | None:
    """The answer, or None if no predictor listens or none answers in time."""
    deadline = time.monotonic() + seconds
    # Each statement commits by itself, outside the write lock: none of this is anybody's work.
    with project.engine.connect() as connection:
        if not connection.scalar(_ANYBODY):
            return None
        asked = insert(questions).values(question=question).returning(_q.id)
        number = connection.execute(asked).scalar_one()
        connection.execute(select(func.pg_notify(_CHANNEL, "")))
        answer = None
        while answer is None and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
            answer = connection.scalar(select(_q.answer).where(_q.id == number))
        # Much older questions were left by an asker that was killed.
        connection.execute(delete(questions).where((_q.id == number) | (_q.id < number - _KEPT)))
    return answer


def answer_forever(project: Project, reply: Callable[[bytes], bytes]) -> None:
    with project.engine.connect() as connection:
        line: Any = connection.connection.driver_connection
        connection.detach()  # It must not return to the pool with its lock.
        connection.exec_driver_sql("SET synchronous_commit = off")
        connection.exec_driver_sql(f"LISTEN {_CHANNEL}")
        connection.execute(select(func.pg_advisory_lock_shared(_PRESENT)))
        while True:
            _answer_waiting(connection, reply)
            list(line.notifies(timeout=1, stop_after=1))


def _answer_waiting(connection: Connection, reply: Callable[[bytes], bytes]) -> None:
    while row := connection.execute(_TAKE).first():
        answer = reply(row.question)
        connection.execute(update(questions).where(_q.id == row.id).values(answer=answer))
