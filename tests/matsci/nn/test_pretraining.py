import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from matsci.errors import UserError
from matsci.nn import loop
from matsci.nn.blocks import UNMASKED, Blocks, write_stream
from matsci.nn.encoders import Encoder
from matsci.nn.masked_words import MaskedWords
from matsci.nn.pretraining import prepare, pretrain, read_report
from matsci.pretraining import Plan, without_formulae
from tests.tiny import make_sentences

TEXTS = [" ".join(each.text for each in make_sentences(6))] * 8
PLAN = Plan(steps=12, batch_size=4, rate=5e-3, checkpoints=2)


def blocks_of(encoder, folder, pairs=False):
    pieces = Encoder(str(encoder)).pieces
    write_stream(TEXTS, pieces.tokenizer, folder / "stream", pairs)
    return Blocks(folder / "stream", pieces, 512, pairs), pieces.tokenizer


def unmasked(masked):
    return np.where(masked.labels == UNMASKED, masked.ids, masked.labels)


def pretrained(encoder, folder, plan):
    prepare(lambda: TEXTS, str(encoder), plan, folder / "run")
    pretrain(folder / "run", folder / "out")
    return read_report(folder / "run")


def test_blocks_fill_the_window_and_lose_no_text(encoder, tmp_path):
    blocks, tokenizer = blocks_of(encoder, tmp_path)
    chance = np.random.default_rng(0)
    rows = [unmasked(blocks.masked(i, chance)) for i in (*blocks.training, *blocks.held_out)]
    assert {(len(row), row[0], row[-1]) for row in rows} == {
        (64, tokenizer.cls_token_id, tokenizer.sep_token_id)
    }
    packed = np.concatenate([row[1:-1] for row in rows]).tolist()
    whole = [piece for text in TEXTS for piece in tokenizer.encode(text)[1:]]
    assert packed == whole[: len(packed)] and len(whole) - len(packed) < 62


def test_whole_words_are_masked_afresh_each_time(encoder, tmp_path):
    blocks, tokenizer = blocks_of(encoder, tmp_path)
    chance = np.random.default_rng(0)
    inputs = [blocks.masked(block, chance) for block in blocks.training for _ in range(5)]
    ids, shown = np.stack([unmasked(m) for m in inputs]), np.stack([m.ids for m in inputs])
    hidden = np.stack([each.labels != UNMASKED for each in inputs])
    continues = np.isin(ids, [n for piece, n in tokenizer.get_vocab().items() if piece[:2] == "##"])
    special = np.isin(ids, tokenizer.all_special_ids)
    assert (hidden[:, 2:] == hidden[:, 1:-1])[continues[:, 2:]].all()
    assert not hidden[special].any()
    assert hidden[~continues & ~special].mean() == pytest.approx(0.15, abs=0.02)
    assert (shown[hidden] == tokenizer.mask_token_id).mean() == pytest.approx(0.8, abs=0.05)
    assert len({row.tobytes() for row in hidden[:5]}) > 1


def test_half_of_the_pairs_really_follow(encoder, tmp_path):
    blocks, tokenizer = blocks_of(encoder, tmp_path, pairs=True)
    chance = np.random.default_rng(0)
    pairs = [blocks.masked(1, chance) for _ in range(100)]
    assert 30 < sum(pair.follows for pair in pairs) < 70
    for pair in pairs:
        ids, second = unmasked(pair), pair.segments == 1
        assert len(ids) <= 64 and ids[~second][-1] == tokenizer.sep_token_id
        assert tokenizer.decode(ids[second]).startswith("the")
        own = np.concatenate([ids[~second][1:-1], ids[second][:-1]])
        assert not pair.follows or (own == blocks.training_ids[61:122]).all()


def test_a_run_learns_and_each_checkpoint_is_an_encoder(encoder, tmp_path):
    report = pretrained(encoder, tmp_path, PLAN)
    assert report.new_head and report.curve[-1].perplexity < report.curve[0].perplexity
    kept = [tmp_path / "run" / point.checkpoint for point in report.curve if point.checkpoint]
    prints = [Encoder(str(each)).fingerprint() for each in (encoder, *kept, tmp_path / "out")]
    assert len(set(prints)) == 3 and prints[-1] == prints[-2]
    prepare(lambda: TEXTS, str(tmp_path / "out"), PLAN, tmp_path / "again")
    assert not read_report(tmp_path / "again").new_head


def test_a_stopped_run_ends_as_an_unbroken_one_does(encoder, tmp_path, monkeypatch):
    learner = MaskedWords(str(encoder), False)
    learner.model.config.update({"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0})
    learner.save(tmp_path / "steady")
    whole = pretrained(tmp_path / "steady", tmp_path / "whole", PLAN)
    monkeypatch.setattr(loop, "SAVE_SECONDS", 0.0)
    steps = []

    def stop_once(_fraction, message):
        steps.append(message)
        if len(steps) == 8:
            raise KeyboardInterrupt

    prepare(lambda: TEXTS, str(tmp_path / "steady"), PLAN, tmp_path / "run")
    with pytest.raises(KeyboardInterrupt):
        pretrain(tmp_path / "run", tmp_path / "out", progress=stop_once)
    pretrain(tmp_path / "run", tmp_path / "out", progress=stop_once)
    assert len(steps) == 13 and read_report(tmp_path / "run").curve == whole.curve


def test_materialbert_options(encoder, tmp_path):
    options = {"from_scratch": True, "next_sentence": True, "remove_formulae": True}
    report = pretrained(encoder, tmp_path, replace(PLAN, steps=3, rate=1e-6, **options))
    before, after = (load_file(each / "model.safetensors") for each in (encoder, tmp_path / "out"))
    name = "embeddings.word_embeddings.weight"
    assert "cls.seq_relationship.weight" in after and not report.new_head
    assert not torch.allclose(before[name], after[f"bert.{name}"], atol=1e-3)


def test_formulae_go_and_words_stay():
    text = "In air, Fe2O3 (TiO2) and Ca(OH)2, at x=0.3 gave NaCl. As SEM shows"
    assert without_formulae(text) == "In air, and at gave As SEM shows"


def test_added_pieces_start_from_their_old_spelling(encoder, tmp_path):
    plan = replace(PLAN, steps=1, rate=1e-9, vocabulary=200, add_vocabulary=True)
    overlap = pretrained(encoder, tmp_path, plan).overlap
    old, new = Encoder(str(encoder)), Encoder(str(tmp_path / "out"))
    assert 0 < overlap.added == overlap.learnt - overlap.shared and "calcined" in overlap.examples
    assert len(new.pieces.tokenizer) == len(old.pieces.tokenizer) + overlap.added
    assert json.loads((tmp_path / "out/config.json").read_text())["vocab_size"] == len(
        new.pieces.tokenizer
    )
    spelt, whole = (each.pieces.of_word("calcined", True) for each in (old, new))
    before, after = (each.transformer.get_input_embeddings().weight for each in (old, new))
    assert len(whole) == 1 and torch.allclose(after[whole[0]], before[spelt].mean(0), atol=1e-5)


@pytest.mark.parametrize("texts", [[], ["Too short."]])
def test_too_little_text_is_refused(encoder, tmp_path, texts):
    with pytest.raises(UserError, match="too little text"):
        prepare(lambda: texts, str(encoder), PLAN, tmp_path / "run")
    assert not any(tmp_path.iterdir())
