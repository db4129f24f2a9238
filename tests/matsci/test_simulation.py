from matsci.annotations import Labels
from matsci.predictions import Prediction
from matsci.simulation import Mean, budgets, means, replay, tokens_to_reach
from tests.tiny import make_sentences

POOL = make_sentences()
GOLD = {each.text: each.labels for each in POOL}


def test_a_replay_counts_reading_and_edits_and_hides_the_pools_gold():
    shown = []

    def learn(labelled):
        def predict(sentences):
            shown.extend(each for each in sentences if each.document != "paper0")
            return [Prediction(GOLD[s.text] if len(labelled) > 3 else Labels()) for s in sentences]

        return predict

    points = list(replay(POOL[2:], POOL[:2], "entropy", 0, [20, 40, 80, 1000], learn))
    assert [point.span_f1 for point in points] == [0, 1, 1, 1]
    assert all(
        limit <= p.tokens < limit + 10 for p, limit in zip(points, [20, 40, 80], strict=False)
    )
    assert points[-1].sentences == 18
    assert points[-1].edits == points[1].edits == 5 * points[1].sentences
    assert all(each.labels == Labels() for each in shown)
    assert [each.f1 for each in means(points)["entropy"]] == [0, 1, 1, 1]


def test_budgets_and_the_point_where_a_curve_reaches_a_score():
    assert budgets(800, 4) == [100, 283, 520, 800]
    curve = [Mean(100, 0, 0.5, 0, 0), Mean(300, 0, 0.75, 0, 0)]
    assert [tokens_to_reach(curve, f1) for f1 in (0.4, 0.625, 0.8)] == [100, 200, None]
