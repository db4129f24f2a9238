"""The triggers that keep the tallies. A migration that rebuilds `sentences` must add them again."""

from alembic import op

revision = "0002"
down_revision = "0001"

_COUNT = """
    INSERT INTO tallies (import_id, split, state, has_gold, sentences)
    VALUES ({row}.import_id, {row}.split, {row}.state, {row}.gold IS NOT NULL, {step})
    ON CONFLICT (import_id, split, state, has_gold)
    DO UPDATE SET sentences = tallies.sentences + excluded.sentences;
"""
_IN, _OUT = _COUNT.format(row="NEW", step=1), _COUNT.format(row="OLD", step=-1)
_TRIGGERS = {
    "tally_added": ("INSERT", _IN),
    "tally_changed": ("UPDATE OF import_id, split, state, gold", _OUT + _IN),
    "tally_removed": ("DELETE", _OUT),
}


def upgrade() -> None:
    for name, (event, steps) in _TRIGGERS.items():
        action = f"BEGIN {steps} END"
        if op.get_bind().dialect.name == "postgresql":
            body = f"$$ BEGIN {steps} RETURN NULL; END $$ LANGUAGE plpgsql"
            op.execute(f"CREATE FUNCTION {name}() RETURNS trigger AS {body}")
            action = f"EXECUTE FUNCTION {name}()"
        op.execute(f"CREATE TRIGGER {name} AFTER {event} ON sentences FOR EACH ROW {action}")
