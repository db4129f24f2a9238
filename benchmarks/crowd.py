"""Simulated curators who save over HTTP, and retry as the editor's outbox does."""

import http.client
import json
import random
import secrets
import threading
import time
from collections import Counter
from contextlib import suppress
from typing import Any

_MATERIALS = ["TiO2", "ZnO", "urea", "silica", "Fe2O3", "ceria", "LiCoO2", "alumina"]
_OPERATIONS = ["dried", "calcined", "stirred", "washed", "milled"]


def sentence(rng: random.Random) -> str:
    material, operation = rng.choice(_MATERIALS), rng.choice(_OPERATIONS)
    return f"Sample {rng.randrange(10**9)} of {material} was {operation} at {rng.randrange(999)} K."


def labels_of(text: str, offset: int = 0) -> dict[str, Any]:
    """Three spans and a relation for one of the sentences above."""
    words, spans = text.split(), []
    for index, label in ((3, "Material"), (5, "Operation"), (7, "Number")):
        start = offset + len(" ".join(words[:index])) + 1
        spans.append(
            {"id": label, "start": start, "end": start + len(words[index]), "label": label}
        )
    link = {"head": "Operation", "tail": "Material", "label": "Participant_Material"}
    return {"spans": spans, "relations": [link]}


class Crowd:
    """`pause` is the time between one curator's saves. With one, each save also fetches the next
    sentence, as in the editor; flat out, sentences are fetched twenty at a time."""

    def __init__(self, port: int, tokens: list[str]) -> None:
        self.pause = 0.0
        self.acknowledged: dict[str, dict[str, Any]] = {}
        self.latencies: list[float] = []
        self.errors: Counter[str] = Counter()
        self._port, self._stopping = port, threading.Event()
        self._threads = [
            threading.Thread(target=self._label, args=(t,), daemon=True) for t in tokens
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Each curator first sees their last save acknowledged."""
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _label(self, token: str) -> None:
        line = http.client.HTTPConnection("127.0.0.1", self._port, timeout=120)
        items: list[dict[str, Any]] = []
        while not self._stopping.wait(self.pause * random.uniform(0.5, 1.5)):
            wanted = {"tab": token[:8], "count": 1 if self.pause else 20}
            if self.pause or not items:
                items = self._post(line, token, "/api/queue", wanted)["items"]
            if not items:
                time.sleep(0.2)
                continue
            item, key = items.pop(0), secrets.token_hex(8)
            labels = labels_of(item["text"], item["start"])
            save = {"id": key, "note": key, "sentence": item["id"], "labels": labels}
            started = time.perf_counter()
            (result,) = self._post(line, token, "/api/saves", {"saves": [save]})["results"]
            if result["error"]:
                self.errors[f"Refused: {result['error']}"] += 1
            else:
                self.latencies.append(time.perf_counter() - started)
                self.acknowledged[key] = save
        line.close()

    def _post(self, line: http.client.HTTPConnection, token: str, path: str, body: Any) -> Any:
        # httpx would take more of the machine than the server does.
        while True:
            with suppress(OSError, http.client.HTTPException):
                line.request(
                    "POST", path, json.dumps(body).encode(), {"Authorization": f"Bearer {token}"}
                )
                reply = line.getresponse()
                content = reply.read()
                if reply.status == 200:
                    return json.loads(content)
                self.errors[f"{reply.status}: {content.decode()}"] += 1
            line.close()
            time.sleep(0.1)
