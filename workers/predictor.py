"""The resident predictor. It holds the serving model, and never waits behind training."""

import contextlib
import logging
import secrets
import threading
import time
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener

import msgspec

from db import live, models
from db.project import Project
from matsci.annotations import Labels
from matsci.errors import UserError
from workers.serving import Serving

_log = logging.getLogger(__name__)


class _Predictor:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._serving: Serving | None = None
        self._turn = threading.Lock()

    def follow_promotions(self) -> None:
        tried = None
        while True:
            record = models.serving(self._project)
            if record and record.id != tried:
                tried = record.id
                try:
                    self._serving = Serving(self._project, record)
                except UserError as error:
                    _log.warning("Live suggestions are off: %s", error)
            time.sleep(0.5)

    def listen(self) -> None:
        key = secrets.token_hex(16)
        with Listener(authkey=key.encode(), backlog=64) as listener:
            live.announce(self._project, str(listener.address), key)
            while True:
                try:
                    line = listener.accept()
                except (OSError, EOFError, AuthenticationError):
                    continue
                threading.Thread(target=self._reply, args=(line,), daemon=True).start()

    def _reply(self, line: "Connection[bytes, bytes]") -> None:
        with line, contextlib.suppress(OSError, EOFError):  # The asker may have given up.
            question = msgspec.msgpack.decode(line.recv_bytes(), type=live.Question)
            with self._turn:
                # Nothing more is ever sent, so a readable line is one that has been closed.
                answer = None if line.poll() else self._answer(question)
            line.send_bytes(msgspec.msgpack.encode(answer))

    def _answer(self, question: live.Question) -> list[Labels] | None:
        serving = self._serving
        if serving is None:
            return None
        serving.follow_schema()
        if question.task == "predict":
            return serving.labels(question.sentences)
        return serving.relate(question.sentences, every_pair=question.task == "likeliest")


def serve(project: Project) -> None:
    predictor = _Predictor(project)
    threading.Thread(target=predictor.listen, daemon=True).start()
    predictor.follow_promotions()
