import numpy as np
import pytest

from engine.features.scaling import fit_scale, suggest_scaling

BELL = np.random.default_rng(0).normal(50, 5, 1000)


@pytest.mark.parametrize(
    ("numbers", "scaling"),
    [
        (BELL, "zscore"),
        (BELL > 60, "zscore"),
        (np.exp(BELL / 4), "log"),
        (np.exp(BELL / 4) * (np.arange(1000) % 3 > 0), "log"),
        (np.append(BELL, -9999), "robust"),
    ],
)
def test_skew_and_extremes_suggest_another_scaling_with_a_reason(numbers, scaling):
    suggested, reason = suggest_scaling(numbers.astype(float))
    assert suggested == scaling and bool(reason) == (scaling != "zscore")


@pytest.mark.parametrize("kind", ["zscore", "range", "log", "robust", "none"])
def test_every_scaling_keeps_the_order_and_can_be_undone(kind):
    numbers = np.sort(np.append(BELL, [-300, 0, 1e4]))
    scale = fit_scale(numbers, kind)
    assert (np.diff(scale.apply(numbers)) > 0).all()
    assert scale.restore(scale.apply(numbers)) == pytest.approx(numbers, abs=1e-6)


def test_one_extreme_value_does_not_flatten_a_robust_scale():
    numbers = np.append(BELL, 1e12)
    scaled = fit_scale(numbers, "robust").apply(numbers)
    assert scaled[:-1].std() == pytest.approx(1, abs=0.01) and scaled[-1] < 9
