"""Child processes that end with their parent, even when it is killed outright."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from sqlalchemy.exc import OperationalError

from matsci.errors import UserError

_NICENESS = 10


def spawn(target: Callable[..., None], *args: Any) -> BaseProcess:
    # Spawned rather than forked: neither CUDA nor SQLite's connections survive a fork.
    process = multiprocessing.get_context("spawn").Process(target=_live, args=(target, args))
    process.start()
    return process


def give_way() -> None:
    """Lower this process's priority below that of the web server and the browser."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    # Linux may share the CPU out by session first, and the browser is in another one. See sched(7).
    group = Path("/proc/self/autogroup")
    if group.exists():
        with suppress(OSError):
            os.setsid()
            group.write_text(str(_NICENESS))


def log_to_terminal() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("workers").setLevel(logging.INFO)
    logging.getLogger("apscheduler").setLevel(logging.ERROR)


def _live(target: Callable[..., None], args: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    threading.Thread(target=_follow_parent, daemon=True).start()
    log_to_terminal()
    try:
        target(*args)
    except (UserError, OperationalError) as error:
        sys.exit(str(getattr(error, "orig", error)))


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
