from dataclasses import replace

import pytest

from db import corpus, gold, retyping, schemas
from db.accounts import Curator
from db.opening import create_project
from matsci import schema_changes as changes
from matsci.errors import UserError
from matsci.schema import RelationType, Schema, SpanType
from tests import projects
from tests.projects import document, save

MATERIAL, STEP, SOLVENT = SpanType("Material"), SpanType("Step"), SpanType("Solvent")
USES = RelationType("Uses", heads=("Step",), tails=("Material", "Solvent"))
SPANS = [("TiO2", "Material"), ("washed", "Step"), ("water", "Solvent")]
LINKS = [("washed", "TiO2", "Uses"), ("washed", "water", "Uses")]


@pytest.fixture
def project(tmp_path):
    project = create_project(tmp_path / "project", Schema((MATERIAL, STEP, SOLVENT), (USES,)))
    projects.add(project, [document("paper", "TiO2 was washed in water.")])
    save(project, projects.sentences(project)[0], SPANS, LINKS)
    return project


def change(project, make):
    history = schemas.load(project)
    made = make(history)
    retyping.apply(project, made, history.version, "owner")
    return changes.describe(history.schema, made)


def the_sentence(project):
    return gold.snapshot(project, ["train"]).sentences["train"][0]


def types(project):
    return [span.label for span in the_sentence(project).labels.spans]


def test_labels_and_allowed_pairs_follow_a_rename(project):
    said = change(project, lambda h: changes.edit(h.schema, STEP, SpanType("Operation")))
    assert said == "Renamed Step to Operation."
    assert types(project) == ["Material", "Operation", "Solvent"]
    assert schemas.load(project).schema.relations[0].heads == ("Operation",)


def test_a_new_type_under_an_old_name_takes_none_of_its_labels(project):
    change(project, lambda h: changes.edit(h.schema, STEP, SpanType("Operation")))
    assert change(project, lambda h: changes.add(h.schema, STEP)) == "Added Step."
    assert "Step" not in types(project)
    assert "Step" not in the_sentence(project).coverage.spans


def test_a_merge_settles_a_conflict_between_the_two_types(project):
    as_material = [*SPANS[:2], ("water", "Material")]
    second = Curator(2, "second", "curator")
    save(project, projects.sentences(project)[0], as_material, LINKS, curator=second)
    assert corpus.progress(project).conflicts == 1
    said = change(project, lambda h: changes.merge(h.schema, SOLVENT, MATERIAL))
    assert said == "Merged Solvent into Material."
    assert corpus.progress(project).conflicts == 0
    assert types(project) == ["Material", "Step", "Material"]


def test_a_retired_type_comes_back_with_its_labels(project):
    before = the_sentence(project)
    assert change(project, lambda h: changes.retire(h, SOLVENT)) == "Retired Solvent."
    assert types(project) == ["Material", "Step"]
    assert len(the_sentence(project).labels.relations) == 1
    assert change(project, lambda h: changes.restore(h, *h.retired)) == "Restored Solvent."
    assert the_sentence(project) == before
    assert schemas.load(project).schema.relations == (USES,)
    assert not schemas.load(project).retired


def test_retiring_never_turns_a_narrow_relation_into_one_that_allows_anything(project):
    with pytest.raises(UserError, match='"Uses" allows only "Step"'):
        change(project, lambda h: changes.retire(h, STEP))


def test_a_save_from_before_a_rename_follows_it(project):
    version = schemas.load(project).version
    change(project, lambda h: changes.edit(h.schema, STEP, SpanType("Operation")))
    save(project, projects.sentences(project)[0], SPANS[1:2], schema=version)
    assert types(project) == ["Operation"]


def test_a_name_in_use_or_a_stale_page_is_refused(project):
    history = schemas.load(project)
    with pytest.raises(UserError, match="Two types"):
        change(project, lambda h: changes.edit(h.schema, STEP, MATERIAL))
    change(project, lambda h: changes.edit(h.schema, STEP, replace(STEP, definition="A verb")))
    with pytest.raises(UserError, match="Somebody changed"):
        retyping.apply(project, changes.retire(history, SOLVENT), history.version, "owner")
