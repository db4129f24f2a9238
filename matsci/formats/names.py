"""Names that are safe in a file system or a format, and that stay distinct."""

import re
import unicodedata
from collections import Counter

from matsci.formats.base import Notes

# Windows reserves the devices, and an import takes the others for stray files.
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d|readme|licen[cs]e|copying|notice)(\.|$)")


class FileNames:
    """Stems that differ from each other even on a disk that ignores case."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def stem(self, name: str) -> str:
        safe = re.sub(r"[^\w.()+,-]+", "_", unicodedata.normalize("NFC", name))
        safe = safe.encode()[:150].decode(errors="ignore").strip(".-") or "document"
        if _RESERVED.match(safe):
            safe = f"_{safe}"
        stem = safe
        while stem.casefold() in self._uses:
            self._uses[safe.casefold()] += 1
            stem = f"{safe}-{self._uses[safe.casefold()]}"
        self._uses[stem.casefold()] = 1
        return stem


class TypeNames(dict[str, str]):
    """Maps a name to one without the `forbidden` characters, which no other name maps to."""

    def __init__(self, forbidden: str, notes: Notes, known: frozenset[str]) -> None:
        self._forbidden = re.compile(forbidden)
        self._notes = notes
        super().__init__((name, name) for name in sorted(known) if not self._forbidden.search(name))

    def __missing__(self, name: str) -> str:
        written = self._forbidden.sub("_", name) or "_"
        while written in self.values():
            written += "_"
        if written != name:
            self._notes[f'names changed to suit the format: "{name}" is "{written}"'] = 1
        self[name] = written
        return written
