import shutil
from dataclasses import replace

import pytest

from matsci.annotations import Labels, Span
from matsci.documents import Coverage, Sentence
from matsci.errors import UserError
from matsci.nn import loop
from matsci.nn import model as model_module
from matsci.nn.measuring import measure, measure_pairs
from matsci.nn.model import load
from matsci.nn.training import train
from matsci.recipes import RECIPES
from matsci.schema import RelationType, Schema, SpanType
from matsci.schema_history import Renames
from matsci.text.tokens import tokenize
from tests.tiny import make_encoder, make_sentences, shortened

SENTENCES = make_sentences()


@pytest.fixture(scope="module")
def quick(encoder):
    def trained(sentences=SENTENCES, **options):
        return train(sentences, recipe=RECIPES["quick"], encoder=str(encoder), **options)

    return trained


@pytest.fixture(scope="module")
def model(quick):
    return quick()


def labels(model, sentences=SENTENCES, schema=None):
    return [each.labels for each in model.predict(sentences, schema)]


def types(found):
    return {span.label for each in found for span in each.spans}


def test_quick_learns_spans_and_relations_across_sentences(model):
    for sentence, said in zip(SENTENCES, model.predict(SENTENCES), strict=True):
        assert said.labels.spans == sentence.labels.spans
        assert set(said.labels.relations) == set(sentence.labels.relations)
        assert all(0 < each.confidence < 1 for each in (*said.labels.spans, *said.labels.relations))
        assert len(said.doubts) == len(tokenize(sentence.text))


def test_three_sentences_give_useful_suggestions(quick):
    figures = measure(quick(SENTENCES[:3]), SENTENCES[3:])
    assert figures["span F1"] > 0.7
    assert figures["relation F1, gold spans"] > 0.7


def test_order_and_chunking_change_no_prediction(model, monkeypatch):
    whole = [(each.spans, set(each.relations)) for each in labels(model)]
    monkeypatch.setattr(model_module, "_CHUNK_TOKENS", 20)
    backwards = labels(model, SENTENCES[::-1])[::-1]
    assert [(each.spans, set(each.relations)) for each in backwards] == whole


def test_odd_and_long_sentences_are_tagged_to_their_end(model):
    long = Sentence("long", 0, 7, " ".join([SENTENCES[0].text] * 60))
    blank, found = labels(model, [Sentence("blank", 0, 0, " "), long])
    assert blank.spans == ()
    assert found.spans[-1].words(long.text, long.start) == "100"
    assert found.spans[-1].end > long.end - 10
    assert model.predict([]) == []


def test_suggestions_keep_to_the_schema(model):
    spans = (SpanType("Material"), SpanType("Operation"))
    schema = Schema(spans, (RelationType("Of"), RelationType("Next", heads=("Material",))))
    found = labels(model, schema=schema)
    assert types(found) == {"Material", "Operation"}
    assert {link.label for each in found for link in each.relations} == {"Of"}


def test_given_spans_are_related_and_any_pair_can_be_named(model):
    first = SENTENCES[0]
    inside = {link for link in first.labels.relations if link.within(first.start, first.end)}
    assert set(model.relate([first])) == inside
    assert len(model.likeliest([first])) == 6
    assert inside <= set(model.likeliest([first]))
    assert (
        measure_pairs(model, [replace(s, coverage=Coverage()) for s in SENTENCES])["pair F1"] == 1
    )


def test_a_wrong_label_is_doubted(model):
    material, *others = SENTENCES[0].labels.spans
    wrong = replace(SENTENCES[0], labels=Labels((replace(material, label="Number"), *others)))
    doubted, *trusted = model.doubts([wrong])[0]
    assert (doubted.chance < 0.1, doubted.other) == (True, material)
    assert all(each.chance > 0.8 for each in trusted)


def test_what_was_not_looked_for_is_no_negative(quick):
    def without_numbers(sentence):
        spans = tuple(span for span in sentence.labels.spans if span.label != "Number")
        covered = Coverage(frozenset({"Material", "Operation"}))
        return replace(sentence, labels=Labels(spans), coverage=covered)

    def unread(sentence):
        return replace(sentence, labels=Labels((), ()), unknown=((sentence.start, sentence.end),))

    partial = [*SENTENCES[:4], *map(without_numbers, SENTENCES[4:12]), *map(unread, SENTENCES[12:])]
    figures = measure(quick(partial), SENTENCES)
    assert figures["span F1"] > 0.9
    assert figures["relation F1, gold spans"] > 0.9


def test_overlapping_spans_do_no_harm_and_count_as_misses(quick):
    def nested(sentence):
        inner = Span(sentence.labels.spans[0].start, sentence.labels.spans[0].start + 2, "Number")
        return replace(sentence, labels=Labels((*sentence.labels.spans, inner)))

    sentences = list(map(nested, SENTENCES))
    assert measure(quick(sentences), sentences)["span F1"] == pytest.approx(6 / 7)


def test_sentences_with_nothing_marked_train_a_model_that_suggests_nothing(quick):
    empty = [replace(each, labels=Labels((), ())) for each in SENTENCES[:2]]
    assert types(labels(quick(empty, dev=empty))) == set()
    with pytest.raises(UserError, match="No training sentence"):
        quick([])


def test_dev_calibrates_confidences(quick, model):
    def half_wrong(index, sentence):
        return replace(sentence, labels=Labels(sentence.labels.spans * (index % 2)))

    doubtful = quick(dev=[half_wrong(*each) for each in enumerate(make_sentences(40))])
    confidences = [span.confidence for each in labels(doubtful) for span in each.spans]
    assert sum(confidences) / len(confidences) == pytest.approx(0.5, abs=0.05)


def test_a_model_builds_on_another_without_forgetting(quick, model):
    text = "The flask was sealed."
    covered = Coverage(frozenset({"Apparatus"}))
    new = Sentence("new", 0, 0, text, Labels((Span(4, 9, "Apparatus"),)), covered)
    child = quick([new], start_from=model)
    assert measure(child, SENTENCES)["span F1"] > 0.7
    assert Span(4, 9, "Apparatus") in labels(child, [new])[0].spans


def test_a_saved_model_follows_renames(model, tmp_path):
    model.save(tmp_path / "model")
    renames = Renames({"Material": "Stuff", "Number": "Stuff"}, {"At": "Of"})
    found = labels(load(tmp_path / "model", None, renames))
    assert types(found) == {"Stuff", "Operation"}
    assert {link.label for each in found for link in each.relations} == {"Of", "Next"}


def test_models_move_with_their_project_and_notice_a_changed_encoder(tmp_path):
    encoder = make_encoder(tmp_path / "here/models/tuned/encoder")
    recipe = shortened("quick", 5)
    model = train(SENTENCES, recipe=recipe, encoder=str(encoder), cache=tmp_path / "here/cache")
    model.save(tmp_path / "here/models/later")
    model.save_standalone(tmp_path / "alone")
    expected = model.predict(SENTENCES)
    moved = (tmp_path / "here").rename(tmp_path / "there")
    assert load(moved / "models/later", moved / "cache").predict(SENTENCES) == expected
    make_encoder(moved / "models/tuned/encoder", seed=1)
    with pytest.raises(UserError, match="has changed since"):
        load(moved / "models/later")
    shutil.rmtree(moved)
    assert labels(load(tmp_path / "alone")) == [each.labels for each in expected]
    (tmp_path / "alone/heads.safetensors").write_bytes(b"cut")
    with pytest.raises(UserError, match="no usable model"):
        load(tmp_path / "alone")


@pytest.mark.parametrize("name", [name for name in RECIPES if name != "quick"])
def test_each_recipe_learns_and_comes_back_from_disk(name, encoder, tmp_path):
    recipe = shortened(name, 30 if name.endswith("bilstm-crf") else 80)
    model = train(SENTENCES, SENTENCES[:2], recipe=recipe, encoder=str(encoder))
    model.save(tmp_path / "model")
    assert (tmp_path / "model/encoder").exists() == recipe.tunes_encoder
    figures = measure(load(tmp_path / "model"), SENTENCES)
    assert figures == measure(model, SENTENCES)
    assert figures["span F1"] > 0.8
    assert figures["relation F1, gold spans"] > 0.6


def test_deep_resumes_though_a_sentence_was_labelled_meanwhile(encoder, tmp_path, monkeypatch):
    def attempt(sentences, last=None):
        def progress(_, message):
            steps.extend([message] if message.startswith("Tuning") else [])
            if len(steps) == last:
                raise KeyboardInterrupt

        steps.clear()
        options = {"encoder": str(encoder), "checkpoint": tmp_path, "progress": progress}
        train(sentences, recipe=shortened("deep", 8), **options)

    steps = []
    monkeypatch.setattr(loop, "SAVE_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        attempt(SENTENCES[:-1], last=5)
    attempt(SENTENCES)
    assert steps[0].endswith("step 5 of 8")
    attempt(SENTENCES[:6])
    assert steps[0].endswith("step 1 of 8")
