import numpy as np
import pytest

from matsci.errors import UserError
from matsci.term_maps import Arrow, Term, draw, terms_to_map
from matsci.term_sets import TERM_SETS


def test_a_shared_offset_shows_as_parallel_arrows_and_true_analogies():
    metals = ["iron", "zinc", "tin"]
    arrows = [Arrow("oxide of", metal, f"{metal} oxide") for metal in metals]
    terms = terms_to_map([Term(metal, "metal") for metal in metals], arrows)
    bases, offset = np.eye(4, dtype=np.float32)[:3] * 2, np.float32([0, 0, 0, 3])
    found = draw("encoder", terms, np.concatenate([bases, bases + offset]), arrows)
    points = np.array([(place.x, place.y) for place in found.places])
    assert np.abs(points[3:] - points[:3]) == pytest.approx(np.array([[3, 0]] * 3), abs=1e-5)
    assert [each.reached for each in found.analogies] == [arrow.end for arrow in arrows]
    assert found.places[0].neighbours[0] == ("iron oxide", 0.555)
    assert found.explained[0] == pytest.approx(13.5 / 29.5)


def test_a_map_needs_three_terms():
    with pytest.raises(UserError, match="not 2"):
        terms_to_map([Term("a"), Term("a"), Term("b")], [])


def test_derived_names_are_spelt_as_chemists_do():
    terms, arrows = TERM_SETS["Alkanes and functional groups"]
    assert Arrow("acid of", "hexane", "hexanoic acid") in arrows
    assert terms_to_map(terms, arrows) == terms
