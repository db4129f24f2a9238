"""Label Studio's JSON tasks, and the XML config that declares their types."""

from matsci.formats.base import Reader, Writer
from matsci.formats.labelstudio.config import SUFFIX, declared
from matsci.formats.labelstudio.reader import read, recognises
from matsci.formats.labelstudio.writer import write

READER = Reader("labelstudio", recognises, read, declared)
WRITER = Writer(
    "labelstudio", "Label Studio: JSON tasks, with their config", ".json", write, SUFFIX
)
