"""The card that goes with an exported model: what it is, how well it does, and how to use it."""

import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from matsci.documents import Split
from matsci.schema import RelationType, Schema, SpanType
from matsci.scoring import Evaluation, Layer

CARD_FILE = "README.md"
SCHEMA_FILE = "schema.yaml"

_LIMITS = """## Limits

- Nobody has checked what it extracts. Each span and relation has a confidence.
- The scores hold for text like the text that it was trained on.
- The folder holds the encoder's weights, which keep their own licence. The terms of the
  training data may apply too.
"""


@dataclass(frozen=True)
class Origin:
    """`sentences` is 0 for a model that was taken over from another project."""

    recipe: str
    encoder: str
    seed: int
    sentences: int
    trained_at: float


def model_card(
    name: str, origin: Origin, schema: Schema, scores: Mapping[Split, Evaluation]
) -> str:
    day = time.strftime("%Y-%m-%d", time.gmtime(origin.trained_at))
    data = f"{origin.sentences:,} checked sentences" if origin.sentences else "another project"
    best = scores.get("test") or scores.get("dev")
    parts = [
        f"# {_text(name)}\n",
        "A MatSci Curator model. It marks spans and relations in materials-science text, and "
        "needs no project, server or network.\n",
        f"```python\nimport matsci\nmodel = matsci.load({name!r})\n"
        'model.extract(["The powder was calcined at 800 °C for 2 h."]).to_pandas()\n```\n',
        "## Training\n",
        f"- Learnt from: {data}, on {day}\n- Recipe: {origin.recipe}, with seed {origin.seed}\n"
        f"- Encoder: {_text(origin.encoder)}\n",
        "## Scores\n",
        *_scores(scores),
        *_types("Span types", schema.spans, best.spans if best else None),
        *_types("Relation types", schema.relations, best.relations if best else None),
        _LIMITS,
    ]
    return "\n".join(parts)


def _scores(scores: Mapping[Split, Evaluation]) -> Iterator[str]:
    if not scores:
        yield "It has not been scored.\n"
        return
    yield "| split | sentences | labels | precision | recall | F1 |\n" + "| --- " * 6 + "|"
    for split, result in scores.items():
        for labels, layer in (("spans", result.spans), ("relations", result.relations)):
            if layer:
                rates = (layer.micro.precision, layer.micro.recall, layer.micro.f1)
                figures = " | ".join(f"{rate:.1%}" for rate in rates)
                yield f"| {split} | {result.sentences:,} | {labels} | {figures} |"
    yield (
        "\nMatches are exact, and a relation needs both its spans right. Dev also chose the model, "
        "so its scores are a little high. The scores by type are on test where there are any.\n"
    )


def _types(
    title: str, kinds: tuple[SpanType | RelationType, ...], layer: Layer | None
) -> Iterator[str]:
    if kinds:
        yield f"## {title}\n\n| type | F1 | definition |\n| --- | --- | --- |"
        for kind in kinds:
            score = layer.by_type.get(kind.name) if layer else None
            f1 = f"{score.f1:.1%}" if score else ""
            yield f"| {_text(kind.name)} | {f1} | {_text(kind.definition)} |"
        yield ""


def _text(words: str) -> str:
    return re.sub(r"[\\`*\[\]<>|~]|\b_|_\b", r"\\\g<0>", " ".join(words.split()))
