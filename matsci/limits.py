"""The stated limits on input. Each is well above real use, and input past it is refused at once."""

MB = 1_000_000

MAX_FILE_BYTES = 4_000 * MB
"""One file of JSON, CoNLL or plain text, which is read piece by piece."""

MAX_WHOLE_FILE_BYTES = 500 * MB
"""One file in a format that is read whole."""

MAX_ARCHIVE_BYTES = 4_000 * MB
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

PART_CHARS = 1_000_000
"""A longer text file, or run of CoNLL sentences, is cut into documents of about this size."""

MAX_RECORD_CHARS = 100_000_000
"""One JSON record: a document with its labels."""

MAX_SENTENCE_CHARS = 20_000

MAX_TYPE_NAME_CHARS = 200
