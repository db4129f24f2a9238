"""Running the trials of a comparison."""

import hashlib
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from matsci.comparison import Figures, Plan, Result, Row, Trial, summarise, trials
from matsci.documents import Sentence, Split
from matsci.nn.encoders import shared_encoder
from matsci.nn.measuring import measure, measure_pairs
from matsci.nn.training import train
from matsci.progress import Progress


def compare(
    plan: Plan, splits: Mapping[Split, Sequence[Sentence]], cache: Path, progress: Progress
) -> list[Row]:
    """Finished trials are kept in the cache until all are done, so a killed comparison resumes."""
    planned = list(trials(plan, splits))
    # Loading each encoder now finds a wrong name before hours of training, and not after.
    used = {trial.setting.encoder for trial in planned if not trial.recipe.vectors}
    weights = [shared_encoder(name).fingerprint() for name in sorted(used)]
    about = msgspec.json.encode([plan, weights, list(splits.values())], order="deterministic")
    folder = cache / "comparisons" / hashlib.sha256(about).hexdigest()[:16]
    results = []
    for done, trial in enumerate(planned):

        def report(fraction: float, message: str, done: int = done) -> None:
            name = f"{planned[done].setting.recipe}, run {done + 1} of {len(planned)}"
            progress((done + fraction) / len(planned), f"{name}: {message}")

        path = folder / f"{done}.json"
        if not path.exists():
            result = _run(plan, trial, cache, folder / "checkpoint", report)
            folder.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".partial").write_bytes(msgspec.json.encode(result))
            shutil.rmtree(folder / "checkpoint", ignore_errors=True)
            path.with_suffix(".partial").replace(path)
        results.append(msgspec.json.decode(path.read_bytes(), type=Result))
    shutil.rmtree(folder)
    return summarise(results)


def _run(plan: Plan, trial: Trial, cache: Path, checkpoint: Path, progress: Progress) -> Result:
    started = time.monotonic()
    model = train(
        trial.train,
        trial.dev,
        recipe=trial.recipe,
        encoder=trial.setting.encoder,
        # A tuned encoder lives for one trial, so its states are not worth keeping.
        cache=None if trial.recipe.tunes_encoder else cache,
        seed=trial.seed,
        checkpoint=checkpoint,
        progress=progress,
    )
    seconds = time.monotonic() - started

    def figures(sentences: Sequence[Sentence]) -> Figures:
        progress(1.0, "Scoring")
        if not sentences:
            return {}
        if plan.task == "pairs":
            return measure_pairs(model, sentences)
        return measure(model, sentences, plan.ignored)

    return Result(trial.setting, figures(trial.dev), figures(trial.test), seconds)
