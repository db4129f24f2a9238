"""Pretraining an encoder: `prepare` once, then `pretrain` in each process that takes part.

A run's folder holds report.json, a Hugging Face folder for each checkpoint and, until the run
ends, its state. The finished encoder goes in a folder of its own.
"""

import math
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import torch

from matsci.errors import UserError
from matsci.nn.blocks import Blocks, write_stream
from matsci.nn.devices import piece_budget
from matsci.nn.loop import Task, fit
from matsci.nn.masked_words import MaskedWords
from matsci.nn.processes import ALONE, Share
from matsci.nn.storage import appearing
from matsci.nn.vocabulary import add_pieces, learn_pieces
from matsci.pretraining import Overlap, Plan, Point, Report, without_formulae
from matsci.progress import Progress

_POINTS = 20
_HEAD_FIRST = 0.2
"""The share of the steps in which a new head learns alone, so that its noise spoils nothing."""


def prepare(texts: Callable[[], Iterable[str]], encoder: str, plan: Plan, run: Path) -> None:
    """Set up the starting weights and the packed text. `texts` may be called twice."""

    def cleaned() -> Iterator[str]:
        return map(without_formulae if plan.remove_formulae else str, texts())

    torch.manual_seed(plan.seed)
    learner = MaskedWords(encoder, plan.next_sentence)
    with appearing(run) as partial:
        state = partial / "state"
        state.mkdir()
        overlap = _vocabulary(learner, cleaned(), plan, partial) if plan.vocabulary else None
        write_stream(cleaned(), learner.tokenizer, state / "stream", plan.next_sentence)
        blocks = _blocks(learner, plan, state)
        if plan.from_scratch:
            learner.forget()
        # An untrained head guesses about evenly among all the pieces.
        untrained = learner.perplexity(blocks) > len(learner.tokenizer) / 2
        if untrained:
            learner.guess_by_frequency(blocks)
        learner.save(state / "start")
        count, pieces = len(blocks.training), len(blocks.training_ids)
        steps, new_head = plan.schedule().steps(count), untrained and not plan.from_scratch
        _write(partial, Report(encoder, plan, count, pieces, steps, new_head, overlap))


def pretrain(
    run: Path, output: Path, share: Share = ALONE, progress: Progress | None = None
) -> None:
    """Train from where the run was left, and write the encoder to `output`."""
    report, state = read_report(run), run / "state"
    plan = report.plan
    learner = MaskedWords(str(state / "start"), plan.next_sentence)
    blocks, body = _blocks(learner, plan, state), learner.model.base_model
    saved = _evenly(plan.checkpoints, report.steps)
    measured = {0, *saved, *_evenly(_POINTS, report.steps)}
    now = 0

    def at_step(step: int) -> None:
        nonlocal now
        now = step
        body.requires_grad_(step >= int(_HEAD_FIRST * report.steps) * report.new_head)
        if share.leads and step in measured:
            _measure(learner, blocks, run, step, step in saved)
        learner.model.train()

    def loss(indices: Sequence[int]) -> torch.Tensor:
        own = share.of(indices)
        if not own:
            return torch.zeros((), requires_grad=True)
        inputs = [blocks.masked(i, np.random.default_rng([plan.seed, now, i])) for i in own]
        words, sentences = learner.losses(inputs)
        return words.sum() / max(len(words), 1) * len(own) + sentences

    task = Task(
        "Pretraining",
        learner.model,
        [plan.block] * report.blocks,
        loss,
        body,
        at_step=at_step,
        pool_gradients=lambda: share.pool_gradients(learner.model),
        leads=share.leads,
        room=max(piece_budget() // plan.block, 1) * plan.block * share.processes,
    )
    fit(task, plan.schedule(report.new_head), plan.seed, state / "run.safetensors", progress)
    if share.leads:
        with appearing(output) as partial:
            learner.save(partial)
        shutil.rmtree(state, ignore_errors=True)


def read_report(run: Path) -> Report:
    return msgspec.json.decode((run / "report.json").read_bytes(), type=Report)


def _blocks(learner: MaskedWords, plan: Plan, state: Path) -> Blocks:
    stream = state / "stream"
    blocks = stream.stat().st_size and Blocks(
        stream, learner.pieces, plan.block, plan.next_sentence
    )
    if not blocks or not blocks.training:
        raise UserError("There is too little text to pretrain on. Import more, or name a folder.")
    return blocks


def _vocabulary(learner: MaskedWords, texts: Iterable[str], plan: Plan, run: Path) -> Overlap:
    learnt = learn_pieces(learner.tokenizer, texts, plan.vocabulary)
    (run / "vocabulary.txt").write_text("\n".join(learnt), encoding="utf-8")
    known = learner.tokenizer.get_vocab()
    new = [piece for piece in learnt if piece not in known]
    if plan.add_vocabulary:
        add_pieces(learner.model, learner.tokenizer, new)
    words = (learner.tokenizer.convert_tokens_to_string([piece]).strip() for piece in new)
    examples = tuple(word for word in words if word.isalpha() and len(word) > 7)[:10]
    return Overlap(len(learnt), len(learnt) - len(new), len(new) * plan.add_vocabulary, examples)


def _evenly(count: int, steps: int) -> set[int]:
    return {-(-steps * part // count) for part in range(1, count + 1)}


def _measure(learner: MaskedWords, blocks: Blocks, run: Path, step: int, save: bool) -> None:
    name, perplexity = f"step-{step:06}" if save else "", learner.perplexity(blocks)
    if not math.isfinite(perplexity):
        raise UserError(f"Pretraining broke down by step {step:,}. Try a lower rate.")
    if save:
        shutil.rmtree(run / name, ignore_errors=True)  # A run that was stopped may have got here.
        with appearing(run / name) as partial:
            learner.save(partial)
    report = read_report(run)
    earlier = (point for point in report.curve if point.step < step)
    _write(run, replace(report, curve=(*earlier, Point(step, perplexity, name))))


def _write(run: Path, report: Report) -> None:
    partial = run / "report.partial"
    partial.write_bytes(msgspec.json.format(msgspec.json.encode(report)))
    partial.replace(run / "report.json")
