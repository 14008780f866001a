import numpy as np
import pytest

from engine.features.scaling import fit_scale

BELL = np.random.default_rng(0).normal(50, 5, 1000)


def skew(values):
    return np.mean(((values - values.mean()) / values.std()) ** 3)


@pytest.mark.parametrize("numbers", [np.linspace(0, 9, 300), np.append(BELL, BELL[:250] + 60)])
def test_the_automatic_scaling_leaves_even_and_grouped_columns_straight(numbers):
    scores = (numbers - numbers.mean()) / numbers.std()
    assert fit_scale(numbers, "auto").apply(numbers) == pytest.approx(scores, abs=0.01)


def test_the_automatic_scaling_takes_out_a_long_tail_in_any_unit():
    amounts = np.exp(BELL / 5)
    scaled = fit_scale(amounts, "auto").apply(amounts)
    assert skew(amounts) > 3 and abs(skew(scaled)) < 0.4 and scaled.std() == pytest.approx(1, abs=0.01)
    assert fit_scale(amounts / 1000 - 7, "auto").apply(amounts / 1000 - 7) == pytest.approx(scaled, abs=1e-6)


def test_the_automatic_scaling_has_no_switch_that_a_little_more_skew_could_flip():
    columns = [np.exp(BELL * rate) for rate in np.linspace(0.01, 0.2, 100)]
    scaled = [fit_scale(column, "auto").apply(column) for column in columns]
    assert np.abs(np.diff(scaled, axis=0)).mean(axis=1).max() < 0.015


@pytest.mark.parametrize("share", [0.001, 0.01, 0.5])
def test_the_two_values_of_a_flag_are_equally_far_apart_however_rare_one_is(share):
    flags = np.where(np.arange(5000) < share * 5000, 2.0, 1.0)
    assert fit_scale(flags, "auto").apply(np.array([1.0, 2.0])) == pytest.approx([0, 1.7])


@pytest.mark.parametrize("kind", ["auto", "zscore", "range", "log", "robust", "none"])
def test_every_scaling_keeps_the_order_and_can_be_undone(kind):
    numbers = np.sort(np.append(BELL, [-300, 0, 1e4]))
    scale = fit_scale(numbers, kind)
    assert (np.diff(scale.apply(numbers)) > 0).all()
    assert scale.restore(scale.apply(numbers)) == pytest.approx(numbers, abs=1e-6)


@pytest.mark.parametrize("kind", ["auto", "robust"])
def test_one_extreme_value_does_not_flatten_the_others(kind):
    numbers = np.append(BELL, 1e12)
    scaled = fit_scale(numbers, kind).apply(numbers)
    assert scaled[:-1].std() == pytest.approx(1, abs=0.02) and scaled[-1] < 20
