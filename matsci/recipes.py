"""Recipes: which heads to train, for how long, and whether the encoder learns with them."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, slots=True)
class Schedule:
    """How long and how fast something trains.

    A young project gets `min_steps` however few its sentences, and `max_steps` bounds a large one.
    """

    epochs: float
    min_steps: int
    max_steps: int
    batch_size: int
    rate: float

    def steps(self, sentences: int) -> int:
        wanted = self.min_steps + round(self.epochs * sentences / self.batch_size)
        return min(wanted, self.max_steps)


@dataclass(frozen=True, slots=True)
class Tuning:
    """Fine-tuning of the encoder together with both heads, which learn at `schedule.rate`.

    `encoder_rate` suits a base-size encoder. A smaller one takes proportionally larger steps.
    """

    schedule: Schedule
    encoder_rate: float


_TAGGER = Schedule(epochs=8, min_steps=60, max_steps=2400, batch_size=16, rate=4e-3)
_LINKER = Schedule(epochs=8, min_steps=60, max_steps=1600, batch_size=16, rate=4e-3)


@dataclass(frozen=True, slots=True)
class Recipe:
    """`tagger` and `linker` name heads in `matsci.nn.network`.

    Each head first trains alone on the frozen encoder, by its own schedule.
    """

    name: str
    description: str
    tagger: str = "crf"
    linker: str = "pairs"
    tagger_schedule: Schedule = _TAGGER
    linker_schedule: Schedule = _LINKER
    tuning: Tuning | None = None

    @property
    def tunes_encoder(self) -> bool:
        return self.tuning is not None


_QUICK = Recipe("quick", "Retrains in seconds, on top of an encoder that stays as it is.")
_DEEP = replace(
    _QUICK,
    name="deep",
    description="Also tunes the encoder. More accurate, but takes minutes to hours.",
    tuning=Tuning(Schedule(4, 40, 10_000, 16, 1e-3), encoder_rate=5e-5),
)
RECIPES: dict[str, Recipe] = {recipe.name: recipe for recipe in (_QUICK, _DEEP)}
