import pytest

from matsci.errors import UserError
from matsci.schema import RelationType, Schema, SpanType
from matsci.schemas import BUILT_IN, dump_schema, load_schema, parse_schema


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_schemas_define_every_type_and_survive_a_file(name):
    schema = load_schema(name)
    for kind in (*schema.spans, *schema.relations):
        assert kind.definition.endswith(".")
        assert len(kind.examples) in (2, 3)
    assert all(kind.heads and kind.tails for kind in schema.relations)
    assert parse_schema(dump_schema(schema).encode(), "copy.yaml") == schema


def test_synthesis_has_all_the_types_of_its_corpus():
    schema = load_schema("synthesis")
    assert (len(schema.spans), len(schema.relations)) == (21, 16)


@pytest.mark.parametrize(
    "text",
    [
        "spans: [NO, 1]",
        "- NO\n- 1",
        "Entities: NO, 1",
        "spans:\r\n  NO:\r\n  1:\r\nrelations:",
        "spans:\n- name: NO\n- Name: 1",
        '{\n\t"spans": ["NO", 1],\n\t"relations": null}',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_names_stay_text_however_the_file_is_written(text, encoding):
    assert parse_schema(text.encode(encoding), "s") == Schema((SpanType("NO"), SpanType("1")))


def test_short_forms_give_definitions_and_ends(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "spans:\n- Gas: A vapour.\n- Ion: {examples: '1,2-diol', color: '#112233'}\n"
        "relations:\n  Forms: {heads: Gas, tails: [Gas, Ion]}"
    )
    assert load_schema(str(path)) == Schema(
        (SpanType("Gas", "A vapour."), SpanType("Ion", "", ("1,2-diol",), "#112233")),
        (RelationType("Forms", heads=("Gas",), tails=("Gas", "Ion")),),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no types"),
        ("relations: [A]", "no span types"),
        ("spans:\n  A: one\n  A: two", 'line 3: "A" is given twice'),
        ("spans: [A, A]", 'Two types are named "A"'),
        ("spans:\n  A: one: two", "line 2"),
        ("span: [A]", 'unknown key "span"'),
        ("spans:\n- {name: A, colur: red}", 'unknown key "colur"'),
        ("spans:\n- {definition: A, key: a}", 'no "name"'),
        ("spans: [[A]]", "must be text"),
        ("spans: [A]\nrelations: {R: {heads: B}}", '"B", which is not a span type'),
        ("[" * 5000, "not YAML or JSON"),
        ("\0", "not YAML or JSON"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_mistake_names_the_file_and_the_cause(text, message):
    with pytest.raises(UserError, match=rf"^mine\.yaml.*{message}"):
        parse_schema(text.encode(), "mine.yaml")


def test_an_unknown_name_lists_the_built_in_ones():
    with pytest.raises(UserError, match="synthesis, matscholar"):
        load_schema("synthesys")
