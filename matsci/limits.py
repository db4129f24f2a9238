"""The stated limits on input. Each is well above real use, and input past it is refused at once."""

MB = 1_000_000

MAX_FILE_BYTES = 500 * MB
"""One file, on disk or inside an archive."""

MAX_ARCHIVE_BYTES = 2_000 * MB
"""All that one archive unpacks to, the archives inside it included."""

MAX_ARCHIVE_RATIO = 200
"""How many times its own size an archive may unpack to, once past `SMALL_ARCHIVE_BYTES`."""

SMALL_ARCHIVE_BYTES = 20 * MB

MAX_ARCHIVE_FILES = 200_000

MAX_ARCHIVE_DEPTH = 3
"""Archives inside archives."""

MAX_NESTING = 100
"""Folders inside folders, and values inside a document's metadata."""

MAX_DOCUMENT_CHARS = 10_000_000

MAX_SENTENCE_CHARS = 20_000

MAX_TYPE_NAME_CHARS = 200
