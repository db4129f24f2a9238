"""Storing what a curator saved in the editor."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, bindparam, delete, select

from db import recuts, revisions, schemas, sentences, tables, terms
from db.accounts import Curator
from db.codec import encode_labels
from db.project import Project
from db.sentences import StoredSentence
from matsci.annotations import Labels, Relation, count_edits
from matsci.errors import UserError
from matsci.limits import MAX_DOCUMENT_CHARS
from matsci.records import check_offsets
from matsci.revisions import Origin, Revision, Status
from matsci.schema import Schema, types_used
from matsci.terms import corrections

_KNOWN = select(tables.revisions.c.number).where(tables.revisions.c.id == bindparam("id"))
_RELEASE = delete(tables.leases).where(
    tables.leases.c.sentence_id == bindparam("sentence"),
    tables.leases.c.curator == bindparam("holder"),
)


@dataclass(frozen=True)
class Save:
    """`id` is made by the client, so a retry is harmless. `shown` is what the editor opened with
    (the parent's labels, if None), and `schema` the version that it had loaded (or today's)."""

    id: str
    sentence: int
    labels: Labels
    status: Status = "done"
    shown: Labels | None = None
    parent: str | None = None
    schema: int | None = None
    model: int | None = None
    seconds: float | None = None
    reason: str = ""
    note: str = ""
    settles: bool = False
    origin: Origin = "editor"


def save_all(project: Project, curator: Curator, saves: Sequence[Save]) -> list[str | None]:
    """Store the saves in order. Each gets None, or the reason why it alone was refused."""
    return project.write_together(
        lambda connection: [_refusal(connection, curator, save) for save in saves]
    )


def store(connection: Connection, curator: Curator, save: Save) -> None:
    """Store one save. It writes nothing unless every check passes."""
    history = schemas.history(connection)
    version = save.schema or history.version
    if version not in history.renames:
        raise UserError(f"This project has no schema version {version}.")
    renames = history.renames[version]
    labels = renames.apply(save.labels)
    if connection.scalar(_KNOWN, {"id": save.id}):
        _check_retry(connection, save, labels)
        return
    sentence = sentences.get(connection, save.sentence)
    shown = renames.apply(save.shown) if save.shown else _parent_labels(connection, save)
    _check(connection, sentence, labels, history.schema)
    if save.settles and not curator.may("reviewer"):
        raise UserError("Only a reviewer can settle a disagreement.")
    revision = Revision(
        id=save.id,
        sentence=sentence.id,
        curator=curator.name,
        status=save.status,
        labels=_confirmed(labels),
        origin=save.origin,
        parent=save.parent,
        settles=save.settles,
        covers=version,
        note=save.note,
    )
    number = revisions.append(
        connection,
        revision,
        shown=encode_labels(shown),
        edits=count_edits(shown, labels),
        model_id=save.model,
        seconds=save.seconds,
        reason=save.reason,
    )
    connection.execute(_RELEASE, {"sentence": sentence.id, "holder": curator.name})
    if sentence.state == "retired" and save.status != "skipped":
        recuts.carry_late_save(connection, sentence, revision)
    if save.status == "done":
        inside = shown.inside(*sentence.bounds)
        terms.record(connection, corrections(sentence.text, sentence.start, inside, labels), number)
        unlink_removed(connection, curator, sentence, inside, labels)


def unlink_removed(
    connection: Connection,
    curator: Curator,
    sentence: StoredSentence,
    before: Labels,
    after: Labels,
) -> None:
    """Take each relation that was removed here out of the sentence at its other end."""
    if after.relations is None:
        return
    removed = set(before.relations or ()) - set(after.relations)
    for link in sorted(link for link in removed if not link.within(*sentence.bounds)):
        _unlink(connection, curator, sentence, link)


def _refusal(connection: Connection, curator: Curator, save: Save) -> str | None:
    try:
        store(connection, curator, save)
    except UserError as error:
        return str(error)
    return None


def _check_retry(connection: Connection, save: Save, labels: Labels) -> None:
    """A known id is acknowledged only for the very save that it stands for."""
    stored = revisions.by_id(connection, [save.id])[save.id]
    if (stored.sentence, stored.status, stored.labels) != (save.sentence, save.status, labels):
        raise UserError(f'Another save already has the id "{save.id}". Give each its own.')


def _parent_labels(connection: Connection, save: Save) -> Labels:
    parent = revisions.by_id(connection, [save.parent]).get(save.parent) if save.parent else None
    return parent.labels if parent and parent.sentence == save.sentence else Labels()


def _check(
    connection: Connection, sentence: StoredSentence, labels: Labels, schema: Schema
) -> None:
    own = set(labels.spans)
    for span in own:
        if not sentence.start <= span.start < span.end <= sentence.end:
            raise UserError(
                f"The {span.label} span from {span.start} to {span.end} is empty or outside its "
                f"sentence, which runs from {sentence.start} to {sentence.end} in the document."
            )
    anchors = []
    for link in labels.relations or ():
        far = [end for end in (link.head, link.tail) if end not in own]
        if len(far) == 2 or any(end.overlaps(*sentence.bounds) for end in far):
            raise UserError(f"A {link.label} relation does not join a span of this sentence.")
        anchors += far
    check_offsets(labels, MAX_DOCUMENT_CHARS)
    for anchor in anchors:
        homes = sentences.overlapping(connection, sentence.document_id, (anchor.start, anchor.end))
        if not any(anchor.within(*home.bounds) for home in homes):
            raise UserError("A relation ends at a span that lies in no sentence of this paper.")
    used = types_used([labels, Labels(tuple(anchors))])
    unknown = schema.missing(used)
    if names := sorted(unknown.spans | unknown.relations):
        raise UserError(f"The schema has no type {', '.join(names)}. Add it on the Schema page.")


def _confirmed(labels: Labels) -> Labels:
    """A person has now checked these labels, so the model's confidence no longer applies."""
    spans = tuple(replace(span, confidence=None) for span in labels.spans)
    if labels.relations is None:
        return Labels(spans)
    relations = (
        replace(
            link,
            head=replace(link.head, confidence=None),
            tail=replace(link.tail, confidence=None),
            confidence=None,
        )
        for link in labels.relations
    )
    return Labels(spans, tuple(relations))


def _unlink(
    connection: Connection, curator: Curator, sentence: StoredSentence, link: Relation
) -> None:
    far = link.tail if link.head.within(*sentence.bounds) else link.head
    for other in sentences.overlapping(connection, sentence.document_id, (far.start, far.end)):
        gold = revisions.outcome(connection, other.id).gold
        if gold is None or not gold.labels.relations or other.start <= sentence.start < other.end:
            continue
        if other.state == "twice" and gold.curator != curator.name:
            continue  # Somebody else's first opinion stays blind, and stays theirs.
        kept = tuple(theirs for theirs in gold.labels.relations if not _same_link(theirs, link))
        if len(kept) < len(gold.labels.relations):
            rest = Labels(gold.labels.spans, kept)
            amended = gold.amended(revisions.new_id(), curator.name, "link", rest)
            revisions.append(connection, amended)


def _same_link(one: Relation, other: Relation) -> bool:
    # The other sentence may hold the link with an older form of this sentence's span.
    return (
        one.label == other.label
        and (one.head == other.head or one.tail == other.tail)
        and one.head.overlaps(other.head.start, other.head.end)
        and one.tail.overlaps(other.tail.start, other.tail.end)
    )
