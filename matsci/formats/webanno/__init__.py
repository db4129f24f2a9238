"""WebAnno TSV 3, which INCEpTION reads and writes."""

from matsci.formats.base import Reader, Writer
from matsci.formats.webanno.reader import read, recognises
from matsci.formats.webanno.writer import write

READER = Reader("webanno", recognises, read)
WRITER = Writer("webanno", "WebAnno TSV 3.3 for INCEpTION: a folder of documents", "", write)
