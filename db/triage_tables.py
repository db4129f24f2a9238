"""The tables of triage. An `item` is a document's id or a sentence's, as its question says."""

from sqlalchemy import Boolean, Double, Index, Integer, Table, Text

from db.tables import ID, column, metadata, numbered, reference

# The classifier of this `round` has learnt the marks up to the number `learnt`, and has guessed
# all that the imports up to `covered` brought.
questions = numbered(
    "triage_questions",
    column("body", Text),
    column("assessment", Text, nullable=True),
    column("round", Integer, default=0),
    column("learnt", ID, default=0),
    column("covered", ID, default=0),
)

# No mark is ever deleted, and an item's latest is its `current` one. No `label` means "unsure".
marks = numbered(
    "marks",
    column("id", Text, unique=True),
    reference("question_id", "triage_questions.id"),
    reference("document_id", "documents.id", index=True),
    column("item", ID),
    column("label", Text),
    column("current", Boolean, default=True),
    column("curator", Text),
    column("imported", Boolean),
    column("created_at", Double),
    Index(None, "question_id", "item"),
    Index(None, "question_id", "number"),
    key="number",
)

# An item that has a mark has no guess.
guesses = Table(
    "guesses",
    metadata,
    reference("question_id", "triage_questions.id", primary_key=True),
    column("item", ID, primary_key=True),
    reference("document_id", "documents.id", index=True),
    column("label", Text),
    column("confidence", Double),
    column("keeps_out", Boolean),
    column("round", Integer),
    Index(None, "question_id", "keeps_out", "confidence"),
)

# The papers whose open sentences have the state "aside".
kept_out = Table(
    "kept_out",
    metadata,
    reference("document_id", "documents.id", primary_key=True),
    column("by_classifier", Boolean),
)
