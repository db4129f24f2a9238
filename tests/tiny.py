"""A real encoder small enough for tests, and a few labelled sentences to teach it."""

import re
import string
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from matsci.annotations import Labels, Relation, Span
from matsci.documents import Coverage, Sentence
from matsci.recipes import RECIPES, Part, Recipe, Schedule

COVERAGE = Coverage(frozenset({"Material", "Operation", "Number"}), frozenset({"Of", "At", "Next"}))


def make_encoder(folder: Path, seed: int = 0) -> Path:
    """Save a randomly initialised BERT and its tokenizer, with a window of 64 pieces."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    pairs = [first + second for first in string.ascii_lowercase for second in "aeiou"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation, *letters, *pairs]
    pieces += [f"##{piece}" for piece in (*letters, *pairs)]
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    torch.manual_seed(seed)
    BertModel(config).save_pretrained(folder)
    BertTokenizer({piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    return folder


def make_sentences(documents: int = 10) -> list[Sentence]:
    """Documents of two sentences, whose operations are linked across the boundary."""
    materials = cycle(["TiO2", "zinc oxide", "Fe(NO3)3", "urea", "silica gel"])
    operations = cycle(["dried", "calcined", "stirred"])
    sentences = []
    for number in range(documents):
        first = f"The {next(materials)} was {next(operations)} at {100 + 10 * number} K."
        second = f"Then {next(materials)} was {next(operations)} at {50 + number} K."
        found = re.finditer(r"(?:The|Then) (.+?) was (\w+) at (\d+)", f"{first} {second}")
        kinds = list(enumerate(["Material", "Operation", "Number"], 1))
        spans = [Span(*match.span(group), kind) for match in found for group, kind in kinds]
        links = [(1, 0, "Of"), (1, 2, "At"), (4, 3, "Of"), (4, 5, "At"), (1, 4, "Next")]
        labels = Labels(tuple(spans), tuple(Relation(spans[a], spans[b], k) for a, b, k in links))
        for position, (start, text) in enumerate([(0, first), (len(first) + 1, second)]):
            inside = labels.inside(start, start + len(text))
            sentences.append(Sentence(f"paper{number}", position, start, text, inside, COVERAGE))
    return sentences


def shortened(name: str, steps: int) -> Recipe:
    """A recipe with this many steps in each stage, at rates that suit the tiny encoder."""

    def short(schedule: Schedule) -> Schedule:
        tuned = 5e-3 * bool(schedule.encoder_rate)
        return replace(schedule, min_steps=steps, max_steps=steps, rate=5e-3, encoder_rate=tuned)

    recipe = RECIPES[name]
    return replace(
        recipe,
        tagger=Part(recipe.tagger.head, short(recipe.tagger.schedule)),
        linker=Part(recipe.linker.head, short(recipe.linker.schedule)),
        tuning=recipe.tuning and short(recipe.tuning),
    )
