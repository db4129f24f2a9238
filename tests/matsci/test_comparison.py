import pytest

from matsci.comparison import Plan, Result, Setting, summarise, trials
from matsci.errors import UserError
from tests.tiny import make_sentences

SENTENCES = make_sentences()
SPLITS = {"train": SENTENCES[:12], "dev": SENTENCES[12:16], "test": SENTENCES[16:]}


def test_each_document_is_dev_in_one_fold_and_test_is_never_trained_on():
    folds = list(trials(Plan(encoders=("one",), seeds=1, folds=4), SPLITS))
    assert sorted(s.text for fold in folds for s in fold.dev) == sorted(
        s.text for s in SENTENCES[:16]
    )
    for fold in folds:
        assert not {s.document for s in fold.train} & {s.document for s in (*fold.dev, *fold.test)}


def test_rates_multiply_only_the_recipes_that_tune_an_encoder():
    plan = Plan(("quick", "lm-crf", "bilstm-crf"), ("one", "two"), (2e-5, 5e-5), seeds=1)
    planned = list(trials(plan, SPLITS))
    assert [each.setting.recipe for each in planned] == ["quick"] * 2 + ["lm-crf"] * 4 + [
        "bilstm-crf"
    ]
    assert planned[2].recipe.tagger.schedule.encoder_rate == 2e-5
    assert planned[2].recipe.linker.schedule.encoder_rate == 0


@pytest.mark.parametrize(
    ("rates", "width", "used"), [((), 768, 5e-5), ((), 384, 2e-4), ((2e-5,), 384, 2e-5)]
)
def test_only_a_default_rate_is_raised_for_a_narrow_encoder(rates, width, used):
    (trial,) = trials(Plan(("lm-crf",), ("one",), rates, seeds=1), SPLITS)
    assert trial.recipe.tagger.schedule.for_width(width).encoder_rate == pytest.approx(used)


def test_the_rate_is_chosen_on_dev_and_never_on_test():
    slow, fast = Setting("lm-crf", "one", 2e-5), Setting("lm-crf", "one", 5e-5)
    scores = [(slow, 0.7, 0.5), (slow, 0.9, 0.7), (fast, 0.6, 0.9)]
    first, second = summarise([Result(s, {"F1": dev}, {"F1": test}, 1) for s, dev, test in scores])
    assert (first.chosen, second.chosen) == (True, False)
    assert (first.test["F1"].mean, first.test["F1"].deviation) == pytest.approx((0.6, 0.02**0.5))
    assert second.test["F1"].deviation is None


@pytest.mark.parametrize(
    ("plan", "empty", "cause"),
    [
        (Plan(folds=9), (), "9 folds"),
        (Plan(), ("dev", "test"), "No dev or test"),
        (Plan(rates=(1e-5, 2e-5)), ("dev",), "learning rate"),
    ],
)
def test_a_plan_that_the_labels_cannot_carry_is_refused(plan, empty, cause):
    with pytest.raises(UserError, match=cause):
        list(trials(plan, SPLITS | {split: [] for split in empty}))
