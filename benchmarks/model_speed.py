"""How fast quick tags and relates MSPT's test sentences, with no cache, on one CPU thread."""

import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification

from benchmarks.gold import load, parser
from matsci.documents import Sentence
from matsci.nn.devices import limit_threads, mixed_precision
from matsci.nn.model import Model
from matsci.nn.pretrained import load_pretrained
from matsci.nn.training import train
from matsci.recipes import RECIPES, Part


def rate(work: Callable[[Sequence[Sentence]], object], sentences: Sequence[Sentence]) -> float:
    started = time.process_time()
    work(sentences)
    return len(sentences) / (time.process_time() - started)


def plain_loop(encoder: str, size: int) -> Callable[[Sequence[Sentence]], object]:
    """A token classifier over batches in file order, with no spans made from its output."""
    model, tokenizer = load_pretrained(encoder, AutoModelForTokenClassification)

    @torch.inference_mode()
    def tag(sentences: Sequence[Sentence]) -> None:
        for start in range(0, len(sentences), size):
            texts = [sentence.text for sentence in sentences[start : start + size]]
            inputs = tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
            model(**inputs).logits.argmax(-1).tolist()

    return tag


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--marked", type=int, default=30, help="sentences for entity-marker")
    arguments = options.parse_args()
    limit_threads(1)
    splits = load(arguments.corpora, "mspt")
    test, few = splits["test"], splits["test"][: arguments.marked]
    quick = train(splits["train"][:300], recipe=RECIPES["quick"], encoder=arguments.encoder)
    # Its speed does not depend on its weights, so the marker model is given a single step.
    marker = RECIPES["entity-marker"].linker
    recipe = replace(
        RECIPES["quick"], linker=Part(marker.head, replace(marker.schedule, max_steps=1))
    )
    slow: Model = train(splits["train"][:300], recipe=recipe, encoder=arguments.encoder)
    batched = plain_loop(arguments.encoder, 32)

    def in_our_precision(sentences: Sequence[Sentence]) -> None:
        with mixed_precision():
            batched(sentences)

    for name, work, sentences in (
        ("spans, plain loop in batches of 32", batched, test),
        ("spans, plain loop one at a time", plain_loop(arguments.encoder, 1), test),
        ("spans, plain loop in batches of 32, at our precision", in_our_precision, test),
        ("spans, quick", lambda some: quick.predict(some, relations=False), test),
        ("spans and relations, quick", quick.predict, test),
        ("relations of gold spans, quick", quick.relate, few),
        ("relations of gold spans, entity-marker", slow.relate, few),
    ):
        print(f"{name}: {rate(work, sentences):.1f} sentences a second", flush=True)
    with tempfile.TemporaryDirectory() as cache:
        replace(quick, cache=Path(cache)).predict(splits["train"][:530])
        started = time.process_time()
        again = train(
            splits["train"][:300],
            splits["train"][300:330],
            recipe=RECIPES["quick"],
            encoder=arguments.encoder,
            cache=Path(cache),
        )
        again.predict(splits["train"][330:530])
    seconds = time.process_time() - started
    print(f"retraining both heads on 300 cached sentences and tagging 200: {seconds:.1f} s")


if __name__ == "__main__":
    main()
