from collections import Counter

from db import corpus, imports, recuts
from tests import projects
from tests.projects import document, save


def assert_counts_match_the_rows(project):
    rows = projects.sentences(project)
    progress = corpus.progress(project)
    assert (progress.sentences, progress.labelled) == (len(rows), sum(bool(r.gold) for r in rows))
    assert progress.junk == sum(row.state == "junk" for row in rows)
    counted = Counter({split: each.sentences for split, each in corpus.by_split(project).items()})
    assert counted == Counter(row.split for row in rows)


def test_counts_follow_imports_saves_merges_and_undoing(project):
    projects.add(project, [document("a", "It was dried. It was ground."), document("b", "Stir.")])
    projects.add(project, [document("c", "Add urea.", [("urea", "Material")])], split="dev")
    assert_counts_match_the_rows(project)
    first, second, *_ = projects.sentences(project)
    save(project, first, [("dried", "Operation")])
    save(project, second, status="junk")
    assert_counts_match_the_rows(project)
    recuts.recut(project, first.id, "merge-next")
    assert_counts_match_the_rows(project)
    for each in imports.listing(project):
        imports.undo(project, each.id)
        assert_counts_match_the_rows(project)
    assert corpus.progress(project).sentences == 1


def test_a_search_for_documents_takes_wildcards_as_text(project):
    projects.add(project, [document("5%_Ni", "One."), document("5 wt Ni", "Two.")])
    found, total = corpus.find_documents(project, "5%_ni")
    assert ([each.name for each in found], total) == (["5%_Ni"], 1)


def test_documents_can_be_narrowed_to_those_with_a_finished_sentence(project):
    projects.add(project, [document("old", "It was dried."), document("new", "It was fired.")])
    projects.save(project, projects.sentences(project)[0], [("dried", "Operation")])
    found, total = corpus.find_documents(project, done=True)
    assert ([each.name for each in found], total) == (["old"], 1)
