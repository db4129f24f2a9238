"""brat standoff: NAME.txt with NAME.ann, and the types in annotation.conf."""

from matsci.formats.base import Reader, Writer
from matsci.formats.brat.reader import declared, read, recognises
from matsci.formats.brat.writer import write

READER = Reader("brat", recognises, read, declared)
WRITER = Writer("brat", "brat standoff: a folder of .txt and .ann files", "", write)
