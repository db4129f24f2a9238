"""Values as JSON text, for the columns that hold them."""

from typing import Any

import msgspec

from matsci.annotations import Labels
from matsci.records import LabelsRecord, from_record, to_record

_LABELS = msgspec.json.Decoder(LabelsRecord)


def encode(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def encode_labels(labels: Labels) -> str:
    return encode(to_record(labels))


def decode_labels(stored: str) -> Labels:
    return from_record(_LABELS.decode(stored))
