"""How an encoder is to be pretrained, and how that went."""

from dataclasses import dataclass
from functools import lru_cache

from matsci.errors import UserError
from matsci.recipes import Schedule
from matsci.values.formulae import parse_formula

_MATHS = frozenset("=^_\\{}∑∫∂√")


@dataclass(frozen=True)
class Plan:
    """`steps`, if given, stand in for `epochs`. A batch is that of all processes together.

    `vocabulary` is the size of a vocabulary to learn from the text and compare with the encoder's.
    """

    epochs: float = 10.0
    steps: int = 0
    batch_size: int = 16
    block: int = 512
    rate: float = 1e-4
    checkpoints: int = 5
    seed: int = 0
    from_scratch: bool = False
    next_sentence: bool = False
    remove_formulae: bool = False
    vocabulary: int = 0
    add_vocabulary: bool = False

    def __post_init__(self) -> None:
        if self.add_vocabulary and not self.vocabulary:
            raise UserError("Give the size of the vocabulary to add, as in --vocabulary 8000.")

    def schedule(self, new_head: bool = False) -> Schedule:
        """MatSciBERT's optimiser. A head that starts from nothing learns ten times as fast."""
        return Schedule(
            0 if self.steps else self.epochs,
            self.batch_size,
            self.rate * (10 if new_head else 1),
            self.rate,
            extra_steps=self.steps,
            warmup=0.048,
            betas=(0.9, 0.98),
        )


@dataclass(frozen=True)
class Overlap:
    """Of the `learnt` word pieces, the encoder already had `shared`."""

    learnt: int
    shared: int
    added: int
    examples: tuple[str, ...]

    def line(self) -> str:
        new = f" Among the new: {', '.join(self.examples)}." if self.examples else ""
        return (
            f"Learnt a vocabulary of {self.learnt:,} pieces. {self.shared / self.learnt:.1%} of it "
            f"is in the encoder's, and {self.added:,} pieces were added.{new}"
        )


@dataclass(frozen=True)
class Point:
    """The perplexity of held-out text after a step. `checkpoint` names any folder kept."""

    step: int
    perplexity: float
    checkpoint: str = ""


@dataclass(frozen=True)
class Report:
    """`new_head` says that the encoder came without a head that predicts masked words."""

    encoder: str
    plan: Plan
    blocks: int
    pieces: int
    steps: int
    new_head: bool = False
    overlap: Overlap | None = None
    curve: tuple[Point, ...] = ()

    def lines(self) -> list[str]:
        lines = [f"{self.encoder}: {self.steps:,} steps on {self.pieces:,} word pieces."]
        if self.curve:
            first, last = self.curve[0].perplexity, self.curve[-1].perplexity
            lines.append(f"Perplexity on held-out text went from {first:,.1f} to {last:,.1f}.")
        if self.new_head:
            lines.append(
                "This encoder came with no masked-word head, so much of any fall is a new head "
                "learning. Compare tagging scores before you rely on the result."
            )
        return lines + ([self.overlap.line()] if self.overlap else [])


def without_formulae(text: str) -> str:
    """The text less its chemical formulae and its mathematics, as MaterialBERT read it."""
    return "\n".join(" ".join(filter(_is_prose, line.split())) for line in text.splitlines())


@lru_cache(maxsize=100_000)
def _is_prose(word: str) -> bool:
    bare = word.strip(".,;:")
    # "In" and "As" are words far more often than elements.
    if bare.isalpha() and (bare.islower() or bare.istitle()):
        return True
    is_formula = parse_formula(bare) or parse_formula(bare.strip("()"))
    return not (is_formula or _MATHS.intersection(word))
