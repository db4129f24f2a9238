"""Retrain on a sample of sentences: quick beside CRFsuite, spaCy and the paper's LM-CRF.

It needs `pip install python-crfsuite spacy`. Times are CPU seconds on one thread. As in a project,
where the pool has been ranked before, quick finds the sentences' encoder states in its cache.
"""

import random
import re
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.gold import load, parser
from matsci.annotations import Labels, Span
from matsci.documents import Sentence
from matsci.nn.devices import limit_threads
from matsci.nn.examples import Example
from matsci.nn.training import train
from matsci.recipes import RECIPES, Part
from matsci.scoring import evaluate
from matsci.text.bio import flatten, to_spans, to_tags

Tag = Callable[[Sequence[Sentence]], list[Labels]]


def crfsuite(sentences: Sequence[Sentence], folder: Path) -> Tag:
    import pycrfsuite

    def features(example: Example) -> list[list[str]]:
        own = []
        for word in ("", "", *example.words, "", ""):
            shape = re.sub(r"\d+", "0", re.sub("[a-z]+", "x", re.sub("[A-Z]+", "X", word)))
            own.append([word.lower(), shape, word[-3:], word[:3], word[-2:]])
        return [
            [
                f"{shift} {slot} {value}"
                for shift in range(-2, 3)
                for slot, value in enumerate(own[place + shift][: 5 - 2 * abs(shift)])
            ]
            for place in range(2, len(own) - 2)
        ]

    trainer = pycrfsuite.Trainer(
        params={"c1": 0.1, "c2": 0.1, "max_iterations": 100}, verbose=False
    )
    for each in map(Example.of, sentences):
        trainer.append(features(each), to_tags(each.tokens, flatten(each.sentence.labels.spans)))
    trainer.train(str(folder / "crfsuite"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(folder / "crfsuite"))
    return lambda test: [
        Labels(tuple(to_spans(each.tokens, tagger.tag(features(each)))))
        for each in map(Example.of, test)
    ]


def spacy_ner(sentences: Sequence[Sentence], seed: int) -> Tag:
    """A blank pipeline's recogniser for 15 epochs, on the same tokens as the others."""
    import spacy
    from spacy.tokens import Doc
    from spacy.training import Example as Lesson

    spacy.util.fix_random_seed(seed)
    nlp = spacy.blank("en")
    recogniser = nlp.add_pipe("ner")
    lessons = []
    for each in map(Example.of, sentences):
        tags = to_tags(each.tokens, flatten(each.sentence.labels.spans))
        lessons.append(Lesson(Doc(nlp.vocab, each.words), Doc(nlp.vocab, each.words, ents=tags)))
    optimizer = nlp.initialize(lambda: lessons)
    for _ in range(15):
        random.shuffle(lessons)
        for batch in spacy.util.minibatch(lessons, 16):
            nlp.update(batch, drop=0.2, sgd=optimizer)

    def tag(example: Example) -> Labels:
        found, tokens = recogniser(Doc(nlp.vocab, example.words)).ents, example.tokens
        return Labels(
            tuple(Span(tokens[e.start][0], tokens[e.end - 1][1], e.label_) for e in found)
        )

    return lambda test: [tag(Example.of(sentence)) for sentence in test]


def own(name: str, sentences: Sequence[Sentence], encoder: str, cache: Path, seed: int) -> Tag:
    recipe = RECIPES[name]
    # Exactly the paper's 15 epochs and its rate, without the floor that helps a young project.
    tagger = Part(recipe.tagger.head, replace(recipe.tagger.schedule, min_steps=1, exact=True))
    model = train(
        sentences, recipe=replace(recipe, tagger=tagger), encoder=encoder, cache=cache, seed=seed
    )
    return lambda test: [each.labels for each in model.predict(test)]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", default=["mspt", "matscholar"])
    options.add_argument("--taggers", nargs="+", default=["quick", "crfsuite", "spacy", "lm-crf"])
    options.add_argument("--sentences", type=int, default=300)
    options.add_argument("--seeds", type=int, default=3)
    options.add_argument("--cache", type=Path)
    arguments = options.parse_args()
    limit_threads(1)

    def learn(name: str, sample: Sequence[Sentence], seed: int, folder: Path) -> Tag:
        if name == "crfsuite":
            return crfsuite(sample, folder)
        if name == "spacy":
            return spacy_ner(sample, seed)
        return own(name, sample, arguments.encoder, arguments.cache or folder, seed)

    for corpus in arguments.only:
        splits = load(arguments.corpora, corpus)
        pool = [replace(each, labels=Labels(each.labels.spans)) for each in splits["train"]]
        for name in arguments.taggers:
            scores, seconds = [], []
            for seed in range(arguments.seeds):
                sample = random.Random(seed).sample(pool, min(arguments.sentences, len(pool)))
                with tempfile.TemporaryDirectory() as scratch:
                    if name == "quick":
                        learn(name, sample[:1], seed, Path(scratch))(sample)
                    started = time.process_time()
                    tag = learn(name, sample, seed, Path(scratch))
                    seconds.append(time.process_time() - started)
                    scores.append(
                        100 * evaluate(splits["test"], tag(splits["test"])).spans.micro.f1
                    )
            each = ", ".join(f"{score:.1f}" for score in scores)
            print(f"{corpus}, {name}: F1 {fmean(scores):.1f} ({each}) in {fmean(seconds):.1f} s")


if __name__ == "__main__":
    main()
