import pytest

from matsci.advice import Round, advise


@pytest.mark.parametrize(
    ("rounds", "words"),
    [
        ([], "Keep labelling"),
        ([(50, 3, 0.5), (400, 4, 0.9)], "Keep labelling"),
        ([(100, 20, 0.6), (110, 20, 0.7)], "about 40 more"),
        (
            [(100, 20, 0.6), (200, 20, 0.65), (400, 20, 0.7)],
            "400 training sentences would add about 5",
        ),
        ([(10, 20, 0.2), (250, 20, 0.8), (500, 20, 0.802), (1000, 20, 0.803)], "levelled off"),
    ],
)
def test_advice_follows_the_recent_slope(rounds, words):
    assert words in advise([Round(*each) for each in rounds])
