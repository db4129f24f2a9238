"""The `matsci` command's entry point.

A wheel keeps app.py and its packages in `matsci/_app`, so that names such as `db` stay out of
site-packages. In a checkout they lie beside `matsci`.
"""

import atexit
import gc
import importlib
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent


def main() -> None:
    # Importing makes many objects and no garbage, and exiting needs no last search for any.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    sys.path.insert(0, str(APP_ROOT))
    importlib.import_module("cli.main").main()


if __name__ == "__main__":
    main()
