import shutil
from itertools import chain

import pytest
import torch
from transformers import BertConfig, BertModel

from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.nn.cache import StateCache
from matsci.nn.devices import in_halves
from matsci.nn.encoders import Encoder, shared_encoder
from matsci.nn.examples import Example
from tests.tiny import make_encoder


def example(text):
    return Example.of(Sentence("paper", 0, 0, text))


@pytest.mark.parametrize("length", [1, 59, 60, 61, 107, 500])
def test_windows_read_each_piece_once(encoder, length):
    windows = list(shared_encoder(str(encoder)).pieces.windows(range(100, 100 + length)))
    assert list(chain(*(ids[own] for ids, own in windows))) == list(range(100, 100 + length))
    assert max(len(ids) for ids, _ in windows) <= 64


def test_every_token_gets_a_state_whatever_it_is_batched_with(encoder):
    reader = shared_encoder(str(encoder))
    examples = [
        example(text) for text in ("TiO2 was dried.", "urea " * 300, " ", "\u200b 熱 x" * 3)
    ]
    together = reader.states(examples)
    for each, states in zip(examples, together, strict=True):
        assert states.shape == (len(each.tokens), reader.width)
        assert torch.allclose(states, reader.states([each])[0], atol=5e-3)


def test_skipping_the_top_layers_changes_no_state(encoder, tmp_path):
    shutil.copytree(encoder, tmp_path, dirs_exist_ok=True)
    BertModel(BertConfig.from_pretrained(encoder, num_hidden_layers=6)).save_pretrained(tmp_path)
    short, whole = Encoder(str(tmp_path)), Encoder(str(tmp_path), whole=True)
    assert (short.layers, whole.layers) == ([1, 3], [2, 6])
    assert short.fingerprint() != whole.fingerprint()
    whole.layers = short.layers
    examples = [example("TiO2 was dried.")]
    assert torch.equal(short.states(examples)[0], whole.states(examples)[0])


def test_spellings_of_one_formula_read_alike(encoder):
    plain, fancy = shared_encoder(str(encoder)).states([example("Fe2O3"), example("Fe₂O₃")])
    assert torch.equal(plain, fancy)


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer*"])
def test_an_incomplete_folder_is_refused(encoder, tmp_path, lost):
    shutil.copytree(encoder, tmp_path / "part", ignore=shutil.ignore_patterns(lost))
    with pytest.raises(UserError, match="could not be loaded") as error:
        Encoder(str(tmp_path / "part"))
    assert "\n" not in str(error.value)


def test_a_folder_that_is_rewritten_is_loaded_again(tmp_path):
    first = shared_encoder(str(make_encoder(tmp_path))).fingerprint()
    assert shared_encoder(str(make_encoder(tmp_path, seed=1))).fingerprint() != first


def test_the_cache_stays_within_its_limit_and_keeps_labelled_sentences(tmp_path):
    cache = StateCache(tmp_path, "one", limit=1_000_000)
    cache.put({"labelled": b"a" * 10_000}, labelled=True)
    for round_ in range(30):
        cache.put({f"{round_} {each}": b"b" * 10_000 for each in range(10)}, labelled=False)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 1_300_000
    assert cache.get(["labelled", "absent"]) == {"labelled": b"a" * 10_000}
    assert StateCache(tmp_path, "another").get(["labelled"]) == {}


def test_a_damaged_cache_is_made_anew(tmp_path):
    (tmp_path / "states.sqlite").write_bytes(b"not a database" * 100)
    cache = StateCache(tmp_path, "one")
    assert cache.get(["text"]) == {}
    cache.put({"text": b"a"}, labelled=False)
    assert cache.get(["text"]) == {"text": b"a"}


def test_work_is_halved_until_it_fits_in_memory():
    def double(items):
        if len(items) > 2:
            raise torch.OutOfMemoryError
        return [2 * item for item in items]

    assert in_halves(double, range(7)) == [0, 2, 4, 6, 8, 10, 12]
