"""Recipes: which heads to train, for how long, and whether the encoder learns with them."""

from dataclasses import dataclass, replace

_BASE_WIDTH = 768


@dataclass(frozen=True, slots=True)
class Schedule:
    """How long and how fast something trains. The rate warms up, then falls linearly to zero.

    `extra_steps` are added to what the epochs give, and the total is kept between `min_steps` and
    `max_steps`: a young project needs more passes than a large one. With `keep_best`, the epoch
    that scores best on dev is kept. `encoder_rate` is meant for a base-size encoder, unless it is
    `exact`.
    """

    epochs: float
    batch_size: int
    rate: float
    encoder_rate: float = 0.0
    extra_steps: int = 0
    min_steps: int = 1
    max_steps: int = 10**9
    warmup: float = 0.1
    weight_decay: float = 0.01
    clip: float = 1.0
    betas: tuple[float, float] = (0.9, 0.999)
    keep_best: bool = False
    exact: bool = False

    def for_width(self, width: int) -> "Schedule":
        """A narrower encoder wants far larger steps."""
        if self.exact:
            return self
        scaled = self.encoder_rate * (_BASE_WIDTH / width) ** 2
        return replace(self, encoder_rate=min(scaled, self.rate))

    def steps(self, items: int) -> int:
        wanted = self.extra_steps + round(self.epochs * items / self.batch_size)
        return min(max(wanted, self.min_steps), self.max_steps)


@dataclass(frozen=True, slots=True)
class Part:
    """A head, named in `matsci.nn.network`, and how it trains."""

    head: str
    schedule: Schedule


_HEADS = Schedule(8, 16, 4e-3, extra_steps=60, max_steps=2400, clip=5.0, betas=(0.9, 0.98))


@dataclass(frozen=True, slots=True)
class Recipe:
    """The tagger trains first and the linker second. `tuning` then trains both with the encoder.

    A tagger whose schedule has an `encoder_rate` tunes the encoder too, and such a linker tunes a
    copy of its own. With `vectors`, word vectors stand in for the encoder.
    """

    name: str
    description: str
    tagger: Part = Part("crf", replace(_HEADS, epochs=7))
    linker: Part = Part("pairs", _HEADS)
    tuning: Schedule | None = None
    vectors: bool = False

    @property
    def tunes_encoder(self) -> bool:
        return self.tuning is not None or self.tagger.schedule.encoder_rate > 0

    @property
    def slow(self) -> bool:
        """Whether it takes minutes or more, and so must not hold up quick retraining."""
        return self.tunes_encoder or self.vectors or self.linker.schedule.encoder_rate > 0


_LM = Schedule(15, 16, 3e-4, 5e-5, min_steps=400, weight_decay=0.0, keep_best=True)
_MARKER = Part("entity-marker", replace(_LM, epochs=10, batch_size=64, min_steps=200))
_GRAPH = Part("gcn-bert", replace(_LM, epochs=10, batch_size=8, encoder_rate=3e-5))

RECIPES: dict[str, Recipe] = {
    recipe.name: recipe
    for recipe in (
        Recipe("quick", "Retrains in seconds, on top of an encoder that stays as it is."),
        Recipe(
            "deep",
            "Also tunes the encoder. More accurate, but takes minutes to hours.",
            tuning=Schedule(5, 16, 1e-3, 5e-5, extra_steps=40, max_steps=10_000),
        ),
        Recipe(
            "lm-linear",
            "MatSciBERT's simplest tagger: a tuned encoder and a softmax.",
            tagger=Part("lm-linear", _LM),
        ),
        Recipe(
            "lm-crf",
            "MatSciBERT's tagger with a CRF over a tuned encoder.",
            tagger=Part("lm-crf", _LM),
        ),
        Recipe(
            "lm-crf-x",
            "ChEMU's BERT tagger: lm-crf, with a word's later pieces labelled X.",
            tagger=Part("lm-crf-x", _LM),
        ),
        Recipe(
            "lm-bilstm-crf",
            "MatSciBERT's tagger with two BiLSTM layers between a tuned encoder and a CRF.",
            # On MiniLM it learns less at a higher rate, and nothing at 5e-4.
            tagger=Part("lm-bilstm-crf", replace(_LM, min_steps=600, exact=True)),
        ),
        Recipe(
            "bilstm-crf",
            "ChEMU's tagger on word vectors and characters. It needs no download.",
            tagger=Part("bilstm-crf", Schedule(40, 16, 3e-3, min_steps=200, keep_best=True)),
            vectors=True,
        ),
        Recipe(
            "entity-marker",
            "MatSciBERT's relation model. It reads the sentence once for each pair, so it is slow.",
            linker=_MARKER,
        ),
        Recipe(
            "gcn-bert",
            "ChEMU's relation model, which adds a graph of words to the encoder. It is slow.",
            linker=_GRAPH,
        ),
    )
}
