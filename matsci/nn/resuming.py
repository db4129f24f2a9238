"""Whether the checkpoints that an earlier run left are of any use to this one."""

import shutil
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from matsci.documents import Sentence
from matsci.nn.inventory import Inventory

_SAME_SHARE = 0.9


class _Started(msgspec.Struct):
    settings: str
    sentences: set[int]
    inventory: Inventory


def claim(
    folder: Path, settings: str, sentences: Sequence[Sentence], inventory: Inventory
) -> Inventory:
    """The inventory to train with: the earlier run's, or else this one in an emptied folder.

    Curators go on labelling while a run lies dead, so a few changed sentences do not waste it.
    """
    path = folder / "run.json"
    now = {zlib.crc32(ascii((each.text, each.labels)).encode()) for each in sentences}
    with suppress(OSError, msgspec.DecodeError):
        earlier = msgspec.json.decode(path.read_bytes(), type=_Started)
        types = earlier.inventory.spans, earlier.inventory.relations
        alike = len(now & earlier.sentences) >= _SAME_SHARE * len(now | earlier.sentences)
        if alike and (earlier.settings, *types) == (settings, inventory.spans, inventory.relations):
            return earlier.inventory
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    path.write_bytes(msgspec.json.encode(_Started(settings, now, inventory)))
    return inventory
