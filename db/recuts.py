"""Merging and splitting sentences. The old rows retire, and their labels move to the new ones."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from sqlalchemy import Connection, func, insert, select, update

from db import revisions, sentences, suggestions, tables
from db.project import Project
from db.sentences import StoredSentence
from matsci.annotations import Range
from matsci.errors import UserError
from matsci.gold import clip, combine
from matsci.limits import MAX_SENTENCE_CHARS
from matsci.revisions import Revision, resolve
from matsci.text.sentences import trim

Action = Literal["merge-next", "merge-previous", "split"]


def recut(
    project: Project, sentence_id: int, action: Action, at: int | None = None
) -> tuple[list[int], list[int]]:
    """Merge or split a sentence. Returns the new sentences' ids, then the retired ones'."""
    with project.write() as connection:
        sentence = sentences.get(connection, sentence_id)
        if sentence.state == "retired":
            raise UserError("This sentence has just been merged or split. Open it again.")
        if action == "split":
            old, bounds = [sentence], _halves(sentence, at)
        else:
            before, after = sentences.around(connection, sentence, 1)
            old = [sentence, *after] if action == "merge-next" else [*before, sentence]
            if len(old) == 1:
                raise UserError("There is no sentence on that side to merge with.")
            bounds = [(old[0].start, old[-1].end)]
        return replace_sentences(connection, old, bounds), [each.id for each in old]


def replace_sentences(
    connection: Connection, old: Sequence[StoredSentence], bounds: Sequence[Range]
) -> list[int]:
    """Put new sentences in the place of neighbouring old ones, keeping every standing opinion."""
    if any(end - start > MAX_SENTENCE_CHARS for start, end in bounds):
        raise UserError(f"A sentence can have at most {MAX_SENTENCE_CHARS:,} characters.")
    history = revisions.histories(connection, [each.id for each in old])
    opinions = [sorted(resolve(history[each.id]).opinions, key=lambda r: r.curator) for each in old]
    for span in (span for each in opinions for opinion in each for span in opinion.labels.spans):
        if not any(span.within(*piece) for piece in bounds):
            raise UserError(f"That would cut a saved {span.label} span. Split somewhere else.")
    table = tables.sentences
    connection.execute(
        update(table)
        .where(table.c.id.in_([each.id for each in old]))
        .values(state="retired", gold=None)
    )
    new_ids = [_insert(connection, old, piece) for piece in bounds]
    for new_id, piece in zip(new_ids, bounds, strict=True):
        (new,) = sentences.matching(connection, table.c.id == new_id)  # Its import may be pending.
        # Where curators disagreed, the first opinions go together, then the second ones.
        for turn in range(max(map(len, opinions))):
            parts = [
                (each.bounds, said[min(turn, len(said) - 1)] if said else None)
                for each, said in zip(old, opinions, strict=True)
            ]
            _carry(connection, new, parts)
        suggestions.carry(connection, old, new_id, piece)
    return new_ids


def carry_late_save(connection: Connection, retired: StoredSentence, late: Revision) -> None:
    """Apply a save to the sentences that have replaced its own since the editor opened it."""
    for live in sentences.overlapping(connection, retired.document_id, retired.bounds):
        gold = revisions.outcome(connection, live.id).gold
        sides = ((live.start, retired.start), (retired.end, live.end))
        before, after = ([(side, gold)] if side[0] < side[1] else [] for side in sides)
        unchecked = gold and any(a <= retired.start and retired.end <= b for a, b in gold.unknown)
        parent = gold.id if gold and (unchecked or gold.curator == late.curator) else None
        parts = [*before, (retired.bounds, late), *after]
        _carry(connection, live, parts, parent)


def _halves(sentence: StoredSentence, at: int | None) -> list[Range]:
    cut = (at or 0) - sentence.start
    if cut <= 0 or not sentence.text[:cut].strip() or not sentence.text[cut:].strip():
        raise UserError("Choose a place inside the sentence to split it.")
    halves = (trim(sentence.text, 0, cut), trim(sentence.text, cut, len(sentence.text)))
    return [(start + sentence.start, end + sentence.start) for start, end in halves]


def _with_words(sentence: StoredSentence, stretches: Sequence[Range]) -> list[Range]:
    """The parts of the stretches in a sentence, but for those that are only white space."""
    text, offset = sentence.text, sentence.start
    inside = clip(sorted(stretches), *sentence.bounds)
    return [(start, end) for start, end in inside if text[start - offset : end - offset].strip()]


def _insert(connection: Connection, old: Sequence[StoredSentence], bounds: Range) -> int:
    first, (start, end) = old[0], bounds
    documents = tables.documents
    text = select(func.substr(documents.c.text, start + 1, end - start)).where(
        documents.c.id == first.document_id
    )
    statement = insert(tables.sentences).values(
        document_id=first.document_id,
        import_id=first.import_id,
        start=start,
        end=end,
        text=text.scalar_subquery(),
        split=first.split,
        section=first.section,
        state="open",
        draw=random.random(),
        priority=max(each.priority for each in old),
        reason=first.reason,
    )
    return int(connection.execute(statement.returning(tables.sentences.c.id)).scalar_one())


def _carry(
    connection: Connection,
    sentence: StoredSentence,
    parts: Sequence[tuple[Range, Revision | None]],
    parent: str | None = None,
) -> None:
    """Append one revision made of the parts. A part with no revision stays unknown."""
    said = [revision for _, revision in parts if revision]
    all_junk = len(said) == len(parts) and all(each.status == "junk" for each in said)
    known = [(part, each) for part, each in parts if each and (all_junk or each.status != "junk")]
    if not known:
        return
    unknown = [part for part, _ in parts if part not in dict(known)]
    unknown += [stretch for part, each in known for stretch in clip(each.unknown, *part)]
    unknown = _with_words(sentence, unknown)
    labels = combine([(part, each.labels.inside(*part)) for part, each in known])
    labels = labels.inside(*sentence.bounds)
    if unknown == [sentence.bounds] and not labels.spans:
        return
    carried = [each for _, each in known]
    latest = max(carried, key=lambda each: each.created_at)
    revision = replace(
        latest,
        id=revisions.new_id(),
        sentence=sentence.id,
        origin="recut",
        parent=parent,
        settles=False,
        status="unsure" if any(each.status == "unsure" for each in carried) else latest.status,
        labels=labels,
        unknown=tuple(unknown),
        covers=min(each.covers or 0 for each in carried),
        note=" ".join(dict.fromkeys(each.note for each in carried if each.note)),
        import_id=latest.import_id if len({each.import_id for each in carried}) == 1 else None,
    )
    revisions.append(connection, revision)
