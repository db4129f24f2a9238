"""spaCy's DocBin, for `spacy train`. It is written only, and needs the optional spaCy."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matsci.annotations import Range
from matsci.documents import Document
from matsci.errors import UserError
from matsci.formats.base import Notes, Writer, WriteReport, count
from matsci.formats.parts import Holds, Part, parts
from matsci.formats.tokens import tokenized
from matsci.schema import Schema
from matsci.text.bio import flatten

_HOLDS = Holds(overlaps=True, relations=True, repeated_relations=False, meta=True)
_RELATIONS = ("._.", "rel", None, None)
"""Where spaCy keeps the extension `doc._.rel`, which its relation tutorial trains on."""


def write(documents: Iterable[Document], schema: Schema, path: Path, report: WriteReport) -> None:
    try:
        import spacy
        from spacy.tokens import Doc, DocBin
    except ImportError:
        raise UserError(
            'The spacy format needs spaCy. Install it with: pip install "matsci-curator[spacy]"'
        ) from None
    vocab = spacy.blank("en").vocab
    docs = DocBin(attrs=["ORTH", "ENT_IOB", "ENT_TYPE", "SENT_START"], store_user_data=True)
    for part in parts(documents, schema, _HOLDS, report):
        sentences = [tokens for tokens, _ in tokenized(part)]
        tokens = _with_space_tokens(part.text, [token for found in sentences for token in found])
        openings = {0, *(found[0][0] for found in sentences[1:])}
        following = [start for start, _ in tokens[1:]] + [len(part.text)]
        doc = Doc(
            vocab,
            words=[part.text[start:end] for start, end in tokens],
            spaces=[end < start for (_, end), start in zip(tokens, following, strict=True)],
            sent_starts=[start in openings for start, _ in tokens],
        )
        doc.user_data.update(id=part.name, split=part.split, meta=dict(part.meta))
        # An unlabelled document's tokens stay "missing", which spaCy does not train on.
        if part.status == "checked":
            _add_labels(doc, part, report.notes)
        docs.add(doc)
    path.write_bytes(docs.to_bytes())


def _with_space_tokens(text: str, tokens: list[Range]) -> list[Range]:
    """In spaCy one space may follow a token, and any other white space is a token itself."""
    complete, position = [], 0
    for start, end in (*tokens, (len(text), len(text))):
        position += 0 < position < start and text[position] == " "
        if position < start:
            complete.append((position, start))
        complete.append((start, end))
        position = end
    return complete[:-1]


def _add_labels(doc: Any, part: Part, notes: Notes) -> None:
    spans = {span: doc.char_span(span.start, span.end, span.label) for span in part.spans}
    flat = flatten(part.spans)
    doc.ents = [spans[span] for span in flat]
    doc.spans["sc"] = [spans[span] for span in part.spans]
    count(notes, 'overlapping spans that are only in doc.spans["sc"]', len(part.spans) - len(flat))
    if part.links is None:
        return
    relations: defaultdict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    entities = set(flat)
    for head, tail, link in part.links:
        ends = part.spans[head], part.spans[tail]
        if entities.issuperset(ends):
            relations[spans[ends[0]].start, spans[ends[1]].start][link.label] = 1.0
        else:
            notes["relations left out: an end is not in doc.ents"] += 1
    doc.user_data[_RELATIONS] = dict(relations)


WRITER = Writer(
    "spacy", "spaCy: a DocBin with entities, span groups and relations", ".spacy", write
)
