"""The figures by which models are compared."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from matsci.annotations import Labels
from matsci.documents import Sentence
from matsci.matching import match_relations, without_crossings
from matsci.nn.model import Model
from matsci.schema_history import Renames
from matsci.scoring import Layer, evaluate, matthews, score_classes


def related(model: Model, sentences: Sequence[Sentence]) -> list[Labels]:
    """Each sentence's own spans, with the relations that the model finds for them.

    Where no relation type was looked for everywhere, it only names the pairs that are linked.
    """
    find = model.relate if any(each.coverage.relations for each in sentences) else model.classify
    documents: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        documents.setdefault(sentence.document, []).append(sentence)
    links = {name: tuple(find(own)) for name, own in documents.items()}
    return [Labels(s.labels.spans, links[s.document]).inside(s.start, s.end) for s in sentences]


def measure(
    model: Model, sentences: Sequence[Sentence], ignored: Collection[str] = ()
) -> dict[str, float]:
    """Spans and relations from raw text. The `ignored` span types are left out of the scores."""
    without = Renames(dict.fromkeys(ignored))
    gold = [replace(each, labels=without.apply(each.labels)) for each in sentences]
    scores = evaluate(gold, [without.apply(each.labels) for each in model.predict(sentences)])
    figures = {
        "span F1": scores.spans.micro.f1,
        "span macro F1": scores.spans.macro_f1,
        "span relaxed F1": scores.relaxed_spans.micro.f1,
    }
    if scores.relations and scores.relaxed_relations:
        links = related(model, gold)
        local = [replace(each, labels=without_crossings(each.labels)) for each in gold]
        given = Layer.of(match_relations(gold, links))
        within = Layer.of(match_relations(local, list(map(without_crossings, links))))
        figures |= {
            "relation F1": scores.relations.micro.f1,
            "relation macro F1": scores.relations.macro_f1,
            "relation relaxed F1": scores.relaxed_relations.micro.f1,
            "relation F1, gold spans": given.micro.f1,
            "the same, in a sentence": within.micro.f1,
        }
    return figures


def measure_pairs(model: Model, sentences: Sequence[Sentence]) -> dict[str, float]:
    """Naming the type of each gold pair. One that the model cannot reach counts as wrong."""
    named = {
        (sentence.document, link.head, link.tail): link.label
        for sentence, labels in zip(sentences, related(model, sentences), strict=True)
        for link in labels.relations or ()
    }
    gold = {(each.document, link) for each in sentences for link in each.labels.relations or ()}
    said = [named.get((document, link.head, link.tail), "") for document, link in gold]
    classes = score_classes([link.label for _, link in gold], said)
    scores = [score.f1 for name, score in classes.by_type.items() if name]
    return {
        "pair F1": classes.micro.f1,
        "pair macro F1": sum(scores) / max(len(scores), 1),
        "pair Matthews": matthews(classes),
    }
