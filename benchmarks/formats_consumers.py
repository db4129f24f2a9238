"""Loads our exports of MSPT with the programs that they are meant for, and counts what arrives.

It runs from the checkout, in a virtual environment of its own:

    python -m venv consumers && consumers/bin/pip install spacy==3.8.21 datasets==5.2.0 \
        web-anno-tsv==0.0.1 msgspec beautifulsoup4 nupunkt httpx
    consumers/bin/python -m benchmarks.formats_consumers --mspt PATH --label-studio VENV
"""

import argparse
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.label_studio import label_studio
from matsci.annotations import Labels, Relation, Span
from matsci.documents import SPLITS, Annotation, Document
from matsci.formats.reading import read_paths
from matsci.formats.writing import write
from matsci.preparation import with_sentences
from matsci.schema import Schema

Found = Counter[tuple[str, ...]]
"""Spans as words and type, and relations as head, type and tail. White space is left out."""


def found(items: Iterable[Sequence[str]]) -> Found:
    return Counter(tuple("".join(part.split()) for part in item) for item in items)


def labels_in(documents: Iterable[Document]) -> Iterator[tuple[str, ...]]:
    for document in documents:
        labels, text = document.annotations[0].labels, document.text
        yield from ((span.words(text), span.label) for span in labels.spans)
        for link in dict.fromkeys(labels.relations or ()):
            yield link.head.words(text), link.label, link.tail.words(text)


def read(path: Path) -> list[Document]:
    return [document for file in read_paths([path]) for document in file.documents]


def corpus(mspt: Path) -> list[Document]:
    """MSPT, and one sentence in which an astral letter would shift a wrongly counted offset."""
    spans = (Span(0, 7, "Material"), Span(12, 17, "Operation"), Span(21, 24, "Number"))
    labels = Labels(spans, (Relation(spans[1], spans[0], "Participant_Material"),))
    astral = Document("astral", "𝛾-Al2O3 was fired at 900°C.", (Annotation(labels),), split="train")
    papers = [replace(each, split=split) for split in SPLITS for each in read(mspt / split)]
    return [with_sentences(each) for each in (astral, *papers)]


def through_spacy(documents: list[Document], folder: Path) -> Iterator[tuple[str, ...]]:
    import spacy
    from spacy.tokens import Doc, DocBin

    write("spacy", documents, Schema(), folder / "all.spacy")
    Doc.set_extension("rel", default={})
    docs = DocBin(store_user_data=True).from_disk(folder / "all.spacy")
    for doc, document in zip(docs.get_docs(spacy.blank("en").vocab), documents, strict=True):
        assert doc.text == document.text
        yield from ((entity.text, entity.label_) for entity in doc.ents)
        at = {entity.start: entity.text for entity in doc.ents}
        for (head, tail), labels in doc._.rel.items():
            yield from ((at[head], label, at[tail]) for label in labels)


def through_datasets(documents: list[Document], folder: Path) -> Iterator[tuple[str, ...]]:
    os.environ["HF_HUB_OFFLINE"] = os.environ["HF_DATASETS_DISABLE_PROGRESS_BARS"] = "1"
    from datasets import load_dataset
    from spacy.training.iob_utils import iob_to_biluo, tags_to_entities

    write("hf", documents, Schema(), folder / "hf")
    loaded = load_dataset(str(folder / "hf"), cache_dir=str(folder / "cache"))
    assert set(loaded) == {"train", "validation", "test"}
    for row in (row for split in loaded.values() for row in split):
        for label, first, last in tags_to_entities(iob_to_biluo(row["ner_tags"])):
            yield "".join(row["tokens"][first : last + 1]), label


def through_webanno(documents: list[Document], folder: Path) -> Iterator[tuple[str, ...]]:
    from web_anno_tsv import open_web_anno_tsv

    write("webanno", documents, Schema(), folder / "webanno")
    for path in (folder / "webanno").glob("*.tsv"):
        # This reader ignores the header and takes the fifth column, so an empty one goes first.
        path.write_bytes(re.sub(rb"(?m)^(\d+-\d+\t[^\t]+\t[^\t]+\t)", rb"\1_\t", path.read_bytes()))
        with open_web_anno_tsv(str(path)) as sentences:
            yield from ((span.text, span.label) for each in sentences for span in each.annotations)


def through_label_studio(documents: list[Document], folder: Path, venv: Path) -> dict[str, Found]:
    write("labelstudio", documents, Schema(), folder / "tasks.json")
    arrived = {}
    with label_studio(venv) as peer:
        project = peer.create_project("MSPT", (folder / "tasks.config.xml").read_text())
        peer.import_tasks(project, folder / "tasks.json")
        for kind, name in (("JSON", "back.json"), ("CONLL2003", "back.conll")):
            (folder / name).write_bytes(peer.export(project, kind))
            arrived[f"Label Studio, and out as {kind}"] = found(labels_in(read(folder / name)))
    return arrived


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mspt", type=Path, required=True, help="The MSPT corpus, as brat.")
    parser.add_argument("--label-studio", type=Path, help="Its virtual environment.")
    options = parser.parse_args()
    documents = corpus(options.mspt)
    with TemporaryDirectory() as name:
        folder = Path(name)
        write("conll", documents, Schema(), folder / "ours.conll")
        arrived = {
            "our CoNLL, read back": found(labels_in(read(folder / "ours.conll"))),
            "spaCy": found(through_spacy(documents, folder)),
            "datasets": found(through_datasets(documents, folder)),
            "web-anno-tsv": found(through_webanno(documents, folder)),
        }
        if options.label_studio:
            arrived |= through_label_studio(documents, folder, options.label_studio)
    sent = found(labels_in(documents))
    print("| loaded by | spans | distinct relations | wrong |\n| --- | --- | --- | --- |")
    for consumer, got in {"sent": sent, **arrived}.items():
        right = Counter(len(item) for item in (got & sent).elements())
        print(f"| {consumer} | {right[2]:,} | {right[3]:,} | {(got - sent).total():,} |")


if __name__ == "__main__":
    main()
