"""A project's settings, and the counters that tell the worker what is due."""

from dataclasses import dataclass
from typing import Any, Literal

import msgspec
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from db.codec import encode
from db.project import Project
from db.tables import counters, settings
from matsci.errors import UserError

Counter = Literal["changes", "ranking", "ranked"]
"""Gold sentences changed so far; rounds of ranking asked for; times the queue was reordered."""

_ALL = select(settings)
_COUNT = select(counters.c.value).where(counters.c.name == bindparam("counter"))
_BUMP = (
    update(counters)
    .where(counters.c.name == bindparam("counter"))
    .values(value=counters.c.value + bindparam("by"))
)


@dataclass(frozen=True)
class Settings:
    """An empty encoder is settled at the first training, and an empty schedule is off."""

    project_id: str = ""
    encoder: str = ""
    retrain_every: int = 10
    quick_schedule: str = "0 * * * *"
    deep_schedule: str = "0 2 * * *"
    strategy: str = "default"
    sections: tuple[str, ...] = ()
    twice_share: float = 0.0
    unaided_share: float = 0.1
    backup_hours: int = 24
    backups_kept: int = 7


def load(project: Project) -> Settings:
    with project.read() as connection:
        return current(connection)


def current(connection: Connection) -> Settings:
    stored = {name: msgspec.json.decode(value) for name, value in connection.execute(_ALL)}
    return msgspec.convert(stored, Settings)


def change(project: Project, **values: Any) -> None:
    for name, value in values.items():
        if name.endswith("_schedule") and value:
            cron_trigger(value)
    with project.write() as connection:
        before = current(connection)
        store(connection, **values)
        after = current(connection)
        if after.strategy != before.strategy:
            bump(connection, "ranking")
        if after.sections != before.sections:
            bump(connection, "ranked")


def store(connection: Connection, **values: Any) -> None:
    connection.execute(delete(settings).where(settings.c.name.in_(values)))
    rows = [{"name": name, "value": encode(value)} for name, value in values.items()]
    connection.execute(insert(settings), rows)


def cron_trigger(schedule: str) -> Any:
    """The APScheduler trigger for a crontab line."""
    from apscheduler.triggers.cron import CronTrigger

    try:
        *rest, weekdays = schedule.split()
        return CronTrigger.from_crontab(" ".join([*rest, _named_weekdays(weekdays)]))
    except (ValueError, IndexError):
        raise UserError(
            f'"{schedule}" is not a cron schedule. It has five fields: "0 2 * * *" is 02:00 daily.'
        ) from None


def _named_weekdays(field: str) -> str:
    # Cron counts days from Sunday and APScheduler 3 from Monday, but they agree on the names.
    names = ["sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun"]
    days: list[str] = []
    for part in field.split(","):
        stretch, _, step = part.replace("*", "0-6").partition("/")
        first, _, last = stretch.partition("-")
        if first.isdigit():
            days += [
                names[day] for day in range(int(first), int(last or first) + 1, int(step or 1))
            ]
        else:
            days.append(part)
    return ",".join(days)


def count(connection: Connection, counter: Counter) -> int:
    return int(connection.scalar(_COUNT, {"counter": counter}) or 0)


def bump(connection: Connection, counter: Counter, by: int = 1) -> None:
    if not connection.execute(_BUMP, {"counter": counter, "by": by}).rowcount:
        connection.execute(insert(counters).values(name=counter, value=by))
