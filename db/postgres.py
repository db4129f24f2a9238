"""Reaching a project's PostgreSQL database, which several machines can share."""

from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DataError

from matsci.errors import UserError

URL_FILE = "database.url"

BEGIN_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# Writers take turns, as they do in SQLite, so that the same code is right on both.
BEGIN_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(0)"

# The locks of a machine that has vanished are released within a minute.
_SESSION = (
    "-c tcp_keepalives_idle=20 -c tcp_keepalives_interval=10 -c tcp_keepalives_count=3 "
    "-c tcp_user_timeout=50000 -c jit=off"
)


def parse(text: str) -> URL:
    """The text may hold a password, so no message repeats it."""
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    # An unescaped @ in a password would make the rest of it a host's name, which errors show.
    is_postgres = url.get_backend_name() in ("postgres", "postgresql")
    if not is_postgres or not url.database or "@" in f"{url.host}{url.database}":
        raise UserError(
            "A database's URL reads postgresql://USER:PASSWORD@HOST:PORT/NAME. "
            "Write @ and / in a password as %40 and %2F."
        )
    return url.set(drivername="postgresql+psycopg")


def describe(url: URL) -> str:
    return f'the database "{url.database}" on {url.host or "this machine"}'


def remember(folder: Path, url: URL) -> None:
    """Only this file holds the password. Only its owner can read it, and backups leave it out."""
    path = folder / URL_FILE
    path.touch(mode=0o600)
    path.write_text(url.render_as_string(hide_password=False) + "\n", encoding="utf-8")


def remembered(folder: Path) -> URL | None:
    path = folder / URL_FILE
    return parse(path.read_text(encoding="utf-8")) if path.is_file() else None


def engine(url: URL) -> Engine:
    arguments = {
        "autocommit": True,  # Each transaction begins with one of the statements above.
        "prepare_threshold": None,
        "client_encoding": "utf8",
        "connect_timeout": 10,
        "keepalives_idle": 20,
        "tcp_user_timeout": 50_000,
        "application_name": "matsci",
        "options": f"{_SESSION} {url.query.get('options', '')}",
    }
    created = create_engine(url, connect_args=arguments, pool_size=20, max_overflow=-1)
    event.listen(created, "handle_error", _refuse_nul)
    return created


def _refuse_nul(context: ExceptionContext) -> None:
    # The driver refuses this before sending anything, so the transaction can go on.
    is_data = isinstance(context.sqlalchemy_exception, DataError)
    if is_data and "NUL" in str(context.original_exception).split():
        raise UserError("PostgreSQL cannot store text with a NUL character (U+0000). Remove it.")
