"""The resident predictor. It holds the serving model, and never waits behind training."""

import contextlib
import logging
import secrets
import threading
import time
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener

import msgspec
from sqlalchemy.exc import OperationalError

from db import live, models, relay
from db.project import Project
from matsci.annotations import Labels
from matsci.documents import Document
from matsci.errors import UserError
from matsci.preparation import with_sentences
from matsci.tagging import tagged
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
            with contextlib.suppress(OperationalError):  # The supervisor reports an outage.
                record = models.serving(self._project)
                if record and record.id != tried:
                    self._load(record)
                    tried = record.id
            time.sleep(0.5)

    def listen(self) -> None:
        while True:
            try:
                if self._project.shared:
                    relay.answer_forever(self._project, self._answer)
                else:
                    self._listen_here()
            except Exception as error:
                _log.warning("Live suggestions were interrupted: %s", getattr(error, "orig", error))
                time.sleep(2)

    def _load(self, record: models.ModelRecord) -> None:
        try:
            self._serving = Serving(self._project, record)
        except UserError as error:
            _log.warning("Live suggestions are off: %s", error)

    def _listen_here(self) -> None:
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
            question = line.recv_bytes()
            with self._turn:
                # Nothing more is ever sent, so a readable line is one that has been closed.
                answer = b"" if line.poll() else self._answer(question)
            line.send_bytes(answer)

    def _answer(self, question: bytes) -> bytes:
        labels = self._labels(msgspec.msgpack.decode(question, type=live.Question))
        return msgspec.msgpack.encode(labels)

    def _labels(self, question: live.Question) -> list[Labels] | None:
        serving = self._serving
        if serving is None:
            return None
        serving.follow_schema()
        if question.task == "read":
            texts = [with_sentences(Document("", each.text)) for each in question.sentences]
            return [each.annotations[0].labels for each in tagged(texts, serving.labels)]
        if question.task == "predict":
            return serving.labels(question.sentences)
        return serving.relate(question.sentences, every_pair=question.task == "likeliest")


def serve(project: Project) -> None:
    predictor = _Predictor(project)
    threading.Thread(target=predictor.listen, daemon=True).start()
    predictor.follow_promotions()
