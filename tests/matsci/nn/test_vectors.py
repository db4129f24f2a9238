import numpy as np
import pytest
import torch

from matsci.documents import Sentence
from matsci.errors import UserError
from matsci.nn.examples import Example
from matsci.nn.vectors import learn_vectors, read_vectors

TABLE = {"oxide": [1, 0, 2], "TiO2": [0, 3, 1], "dried": [4, 1, 0]}
LINES = "".join(f"{word} {' '.join(map(str, row))} \r\n" for word, row in TABLE.items())
BINARY = b"".join(f"{w} ".encode() + np.array(r, "<f4").tobytes() + b"\n" for w, r in TABLE.items())


def states(vectors, text):
    return vectors.states([Example.of(Sentence("paper", 0, 0, text))])[0].float()


def test_glove_and_both_word2vec_formats_give_the_same_vectors(tmp_path):
    files = {"g.txt": LINES.encode(), "w.vec": f"3 3\n{LINES}".encode(), "w.BIN": b"3 3\n" + BINARY}
    found = []
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        found.append(states(read_vectors(tmp_path / name), "Oxide TiO2 unheard"))
    assert all(torch.equal(each, found[0]) for each in found)
    assert found[0].any(1).tolist() == [True, True, False]


@pytest.mark.parametrize("data", [b"", b"This is prose and no table.", b"a 1 2 3\nb 1 2 x\n"])
@pytest.mark.parametrize("name", ["bad.txt", "bad.bin"])
def test_other_files_are_refused(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(UserError, match=name):
        read_vectors(tmp_path / name)


def test_words_used_alike_get_like_vectors():
    texts = [f"we put some {word} in a flask" for word in ("urea", "silica")]
    texts += [f"then it was {word} for two hours" for word in ("dried", "stirred")]
    urea, silica, dried = states(learn_vectors(texts * 20, 0, None), "urea silica dried")
    assert urea @ silica > urea @ dried
