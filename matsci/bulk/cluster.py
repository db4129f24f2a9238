"""Doing the parts on a Dask cluster."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from matsci.bulk.parts import tag_part, try_reading
from matsci.bulk.plan import Part
from matsci.errors import UserError

_CONNECT_SECONDS = 20


def tag_on_cluster(address: str, parts: Sequence[Part], format: str | None) -> Iterator[int]:
    """Yields how many parts are done, now and then. Dask gives a dead worker's part to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UserError('--scheduler needs Dask. Install it with: pip install ".[dask]"') from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UserError(f"No Dask scheduler answers at {address}.") from None

    def survives(future: Any) -> bool:
        try:
            future.result()
        except KilledWorker:
            return False
        return True

    with client:
        running = {client.submit(tag_part, part, format, pure=False): part for part in parts}
        while running:
            time.sleep(0.2)
            for future in [each for each in running if each.done()]:
                part = running.pop(future)
                if not survives(future):
                    # One file that crashes its reader must not take the whole part with it.
                    fatal = [
                        file
                        for file in part.files
                        if not survives(client.submit(try_reading, file, format, pure=False))
                    ]
                    if not survives(client.submit(tag_part, part, format, fatal, pure=False)):
                        raise UserError(
                            "Workers keep dying. Give each more memory, and run it again."
                        )
            yield len(parts) - len(running)
