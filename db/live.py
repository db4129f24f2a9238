"""The line from the web process to the worker's resident predictor.

The predictor listens on a local socket, and leaves its address and key in the project's database.
"""

from collections.abc import Sequence
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from typing import Literal

import msgspec
from sqlalchemy import select

from db import settings, tables
from db.project import Project
from matsci.annotations import Labels
from matsci.documents import Sentence

Task = Literal["predict", "relate", "likeliest"]
"""Tag each sentence; relate the spans given; or give every pair of them its best relation type."""

_ADDRESS = select(tables.settings.c.value).where(tables.settings.c.name == "predictor")


class Question(msgspec.Struct, frozen=True):
    task: Task
    sentences: list[Sentence]


def announce(project: Project, address: str, key: str) -> None:
    with project.write() as connection:
        settings.store(connection, predictor=(address, key))


def ask(
    project: Project, task: Task, sentences: Sequence[Sentence], seconds: float = 2.0
) -> list[Labels] | None:
    """One answer per sentence, or None when there is no model, no predictor or no time."""
    with project.read() as connection:
        announced = connection.scalar(_ADDRESS)
    if announced is None:
        return None
    address, key = msgspec.json.decode(announced)
    try:
        with Client(address, authkey=key.encode()) as line:
            line.send_bytes(msgspec.msgpack.encode(Question(task, list(sentences))))
            if not line.poll(seconds):
                return None
            answer: list[Labels] | None
            answer = msgspec.msgpack.decode(line.recv_bytes(), type=list[Labels] | None)
            return answer
    except (OSError, EOFError, AuthenticationError):
        return None
