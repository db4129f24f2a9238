"""The line from the web process to the worker's resident predictor.

The predictor listens on a local socket, and leaves its address and key in the project's database.
In a shared project it may be on another machine, so questions go through `db.relay` instead.
"""

from collections.abc import Sequence
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from typing import Literal

import msgspec
from sqlalchemy import select

from db import relay, settings, tables
from db.project import Project
from matsci.annotations import Labels
from matsci.documents import Sentence

Task = Literal["read", "predict", "relate", "likeliest"]
"""Split each text into sentences and tag it; tag each sentence as it is; relate the spans given;
or give every pair of them its best relation type."""

_ADDRESS = select(tables.settings.c.value).where(tables.settings.c.name == "predictor")
_ANSWER: msgspec.msgpack.Decoder[list[Labels] | None] = msgspec.msgpack.Decoder(list[Labels] | None)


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
    question = msgspec.msgpack.encode(Question(task, list(sentences)))
    answer = (relay.ask if project.shared else _ask_here)(project, question, seconds)
    return _ANSWER.decode(answer) if answer else None


def _ask_here(project: Project, question: bytes, seconds: float) -> bytes | None:
    with project.read() as connection:
        announced = connection.scalar(_ADDRESS)
    if announced is None:
        return None
    address, key = msgspec.json.decode(announced)
    try:
        with Client(address, authkey=key.encode()) as line:
            line.send_bytes(question)
            return line.recv_bytes() if line.poll(seconds) else None
    except (OSError, EOFError, AuthenticationError):
        return None
