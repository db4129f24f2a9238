"""Running Python's cycle collector less often during bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_USUAL = gc.get_threshold()


@contextmanager
def collector_slowed() -> Iterator[None]:
    """Labels hold no cycles, and scanning them again and again as they pile up doubles the time."""
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*_USUAL)
