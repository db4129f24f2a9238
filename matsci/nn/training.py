"""Training a model by a recipe."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.nn import resuming
from matsci.nn.calibration import Calibration
from matsci.nn.encoders import Encoder, shared_encoder
from matsci.nn.examples import Example, in_reading_order
from matsci.nn.inventory import Inventory
from matsci.nn.model import Model
from matsci.nn.network import Network
from matsci.nn.stages import Stages
from matsci.nn.vectors import WordVectors, learn_vectors, read_vectors
from matsci.progress import Progress, portion
from matsci.recipes import Recipe

_CALIBRATION_SENTENCES = 300


def train(
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence] = (),
    *,
    recipe: Recipe,
    encoder: str,
    cache: Path | None = None,
    seed: int = 0,
    start_from: Model | None = None,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
    vectors: Path | None = None,
    texts: Sequence[str] = (),
) -> Model:
    """Train on `sentences`. `dev` calibrates confidences, and picks an epoch if the recipe does.

    Heads begin from those of `start_from` where that has the same encoder. A slow recipe keeps its
    state in the `checkpoint` folder, and carries on from there. A recipe on word vectors reads
    them from the `vectors` file, or else learns them from the sentences and the other `texts`.
    """
    if not sentences:
        raise UserError("No training sentence is labelled yet. Label a few, or import labels.")
    examples = [Example.of(sentences[place]) for place in in_reading_order(sentences)]
    if vectors and not recipe.vectors:
        raise UserError(f"The {recipe.name} recipe reads an encoder, and takes no word vectors.")
    reader: Encoder | WordVectors
    if vectors:
        reader = read_vectors(vectors)
    elif recipe.vectors:
        texts = sorted({*(sentence.text for sentence in sentences), *texts})
        reader = learn_vectors(texts, seed, portion(progress, 0.0, 0.02))
    else:
        reader = Encoder(encoder, whole=True) if recipe.tunes_encoder else shared_encoder(encoder)
    if start_from and start_from.encoder.fingerprint() != reader.fingerprint():
        start_from = None
    inventory = (start_from.network.inventory if start_from else Inventory()).extended(examples)
    checkpoint = checkpoint if recipe.slow else None
    if checkpoint:
        settings = f"{recipe} {reader.fingerprint()} {seed}"
        inventory = resuming.claim(checkpoint, settings, sentences, inventory)
    torch.manual_seed(seed)
    network = Network(recipe.tagger.head, recipe.linker.head, inventory, reader)
    model = Model(network, reader, recipe.tunes_encoder or recipe.vectors, cache)
    stages = Stages(model, examples, dev, seed, checkpoint)
    stages.follow(recipe, start_from, portion(progress, 0.02, 0.97))
    if progress:
        progress(0.97, "Calibrating confidences")
    prior = start_from.calibration if start_from else Calibration.expected(len(sentences))
    dev = dev[:_CALIBRATION_SENTENCES]
    raw = [each.labels for each in model.uncalibrated(dev)]
    return replace(model, calibration=prior.fitted(dev, raw))
