import numpy as np
import pandas as pd
import pytest

from engine.clusters.settings import Clustering
from engine.core.errors import UserError
from engine.describe.quality import stop_text
from engine.describe.verdict import verdict_text
from engine.features.settings import Split
from engine.pipeline.networks import NETWORK_KINDS
from engine.pipeline.recipe import Network
from engine.pipeline.run import analyse, conclude
from engine.pipeline.trainer import Trainer
from engine.pipeline.training_plan import plan_training
from engine.som.lattice import Lattice
from engine.som.search import match
from engine.som.settings import ErrorGoals, Interval, MapSize, Stop, Training
from engine.som.stopping import StopReason
from tests.samples import analysis_of, blobs, exported, names_of, recipe_with, same_partition, table_of

SMALL = MapSize(6, 5)
RNG = np.random.default_rng(0)


def trainer_of(frame, **settings):
    return Trainer(plan_training(table_of(frame), recipe_with("group", **settings)))


@pytest.mark.parametrize("neighbourhood", ["gaussian", "step"])
@pytest.mark.parametrize("start", ["pca", "rows", "random"])
@pytest.mark.parametrize("mode", ["batch", "online"])
def test_every_way_of_training_finds_separate_groups(mode, start, neighbourhood):
    training = Training(mode, start, neighbourhood)
    rows = exported(analysis_of(blobs(), "group", training=training, clustering=Clustering(count=3)))
    assert same_partition(rows.cluster, rows.group)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(RNG.normal(size=(5, 20))).add_prefix("x"),
        pd.DataFrame({"a": (same := RNG.normal(size=40)), "b": same}),
        pd.DataFrame({"a": RNG.normal(size=40)}),
    ],
    ids=["more columns than rows", "two equal columns", "one input"],
)
@pytest.mark.parametrize("size", [MapSize(), MapSize(12, 10), MapSize(1, 7)])
@pytest.mark.parametrize("mode", ["batch", "online"])
def test_awkward_shapes_train(frame, size, mode):
    analysis = analysis_of(frame, map=size, training=Training(mode))
    assert np.isfinite(analysis.model.network.weights).all()
    assert analysis.hits.sum() == len(frame)


@pytest.mark.parametrize("mode", ["batch", "online"])
def test_sorted_rows_and_their_reverse_give_maps_of_like_quality(mode):
    first, second = (
        analysis_of(frame, "group", training=Training(mode), map=SMALL).outcome.quantization_error
        for frame in (blobs(), blobs()[::-1])
    )
    assert first == pytest.approx(second, rel=0.1)


def test_small_differences_between_large_values_are_seen():
    kinds = np.arange(200) % 2
    rows = exported(analysis_of(pd.DataFrame({"a": 1e8 + 0.01 * kinds}), clustering=Clustering(count=2)))
    assert same_partition(rows.cluster, kinds)
    assert (rows.distance_to_cell >= 0).all()


@pytest.mark.parametrize(
    ("stop", "reason"),
    [
        (Stop(train=ErrorGoals(mean_error=0.3)), "mean error on the training rows"),
        (Stop(train=ErrorGoals(largest_error=1.5)), "largest error on the training rows"),
        (Stop(train=ErrorGoals(recognised=0.9)), "90% of the training rows"),
        (Stop(test=ErrorGoals(mean_error=0.3)), "mean error on the test rows"),
        (Stop(test=ErrorGoals(largest_error=1.5)), "largest error on the test rows"),
        (Stop(test=ErrorGoals(recognised=0.9)), "90% of the test rows"),
        (Stop(movement=0.05), "weights moved"),
    ],
)
def test_each_stop_condition_ends_the_run_and_says_so(stop, reason):
    whole, stopped = analysis_of(blobs(), "group"), analysis_of(blobs(), "group", stop=stop)
    assert "epoch limit" in stop_text(whole)
    assert reason in stop_text(stopped)
    assert stopped.outcome.epochs < whole.outcome.epochs


def test_a_map_stopped_at_a_wide_radius_says_so_instead_of_giving_a_verdict():
    early = analysis_of(blobs(), "group", stop=Stop(movement=100))
    assert (early.outcome.epochs, early.outcome.unfinished) == (1, True)
    assert verdict_text(early).startswith("The map is unfinished")


@pytest.mark.parametrize("training", [Training(), Training("online"), Training(neighbourhood="step")])
def test_a_condition_that_waits_for_the_ordering_gives_a_finished_map(training):
    analysis = analysis_of(blobs(), "group", stop=Stop(movement=100, after_ordering=True), training=training)
    assert (analysis.outcome.stop_reason, analysis.outcome.unfinished) == (StopReason.MOVEMENT, False)
    assert "unfinished" not in verdict_text(analysis)


def test_stop_and_keep_leaves_a_recipe_that_repeats_the_run():
    trainer = trainer_of(blobs(), map=SMALL)
    run = trainer.run()
    kept = conclude(*trainer.stopped_after([next(run) for _ in range(4)][-1]))
    assert (kept.recipe.stop.at_epoch, kept.outcome.stop_reason) == (4, StopReason.BY_USER)
    assert exported(analyse(kept.table, kept.recipe)).equals(exported(kept))


def test_patterns_are_named_by_the_spreadsheets_rows_under_either_key():
    table = table_of(pd.DataFrame(RNG.integers(0, 2, (30, 8))).add_prefix("q"))
    by_position, by_number = (
        analyse(table, recipe_with(network=Network("hamming", **rows)))
        for rows in ({"reference_rows": (1, 30)}, {"pattern_rows": (2, 31)})
    )
    assert exported(by_position).equals(exported(by_number))
    assert set(names_of(by_number)) == {"Like row 2", "Like row 31"}
    with pytest.raises(UserError, match="Row 1 is not among"):
        analyse(table, recipe_with(network=Network("hamming", pattern_rows=(1,))))


def test_a_condition_on_test_rows_needs_some():
    with pytest.raises(UserError, match="needs test rows"):
        analysis_of(blobs(), split=Split(0), stop=Stop(test=ErrorGoals(mean_error=1)))


def test_after_an_early_stop_winners_are_those_of_the_final_weights():
    trainer = trainer_of(blobs())
    snapshot = next(trainer.run())
    analysis = conclude(trainer, snapshot)
    winners = match(trainer.rows, snapshot.weights).cells
    assert analysis.placement.cells[analysis.is_train].tolist() == winners.tolist()
    assert analysis.hits.sum() == analysis.table.n_rows


@pytest.mark.parametrize("training", [Training(), Training("online", conscience=True)])
def test_going_on_after_a_stop_gives_the_weights_of_an_unbroken_run(training):
    trainer = trainer_of(blobs(), map=SMALL, training=training, stop=Stop(epochs=12))
    *_, halfway = trainer.ending_at(5).run()
    *_, resumed = trainer.run(after=halfway)
    *_, unbroken = trainer.run()
    assert (halfway.epoch, resumed.epoch) == (5, 12)
    assert np.array_equal(resumed.weights, unbroken.weights)


def test_an_epoch_limit_rescales_the_intervals_and_makes_full_passes():
    training = Training(intervals=(Interval(2, 3, 1), Interval(6, 1, 0.5)))
    stages = NETWORK_KINDS["map"].stages(
        recipe_with(training=training, stop=Stop(epochs=16)), Lattice(9, 9, "hex"), 10**6
    )
    assert stages == ((4, 3, 1, 10**6), (12, 1, 0.5, 10**6))
    automatic = NETWORK_KINDS["map"].stages(recipe_with(stop=Stop(epochs=10)), Lattice(9, 9, "hex"), 10**6)
    assert sum(stage.epochs for stage in automatic) == 10
    assert {stage.rows for stage in automatic} == {10**6}


def test_the_target_has_no_say_in_the_map_or_the_clusters():
    frame = blobs(apart=3)
    shuffled = frame.assign(group=RNG.permutation(frame.group))
    first, second = (exported(analysis_of(each, "group")) for each in (frame, shuffled))
    assert first[["cell", "cluster"]].equals(second[["cell", "cluster"]])


def far_start_hits(network, size, training):
    trainer = trainer_of(blobs((100,) * 4, 4), network=network, map=size, training=training, split=Split(0))
    trainer.beginning = type(trainer.beginning)((50 + RNG.normal(size=(4, 4))).astype(np.float32))
    *_, last = trainer.run()
    return sorted(np.bincount(match(trainer.rows, last.weights).cells, minlength=4).tolist())


def test_from_a_far_start_one_neuron_takes_everything():
    assert far_start_hits(Network("layer"), MapSize(), Training("online")) == [0, 0, 0, 400]


def test_a_conscience_cures_a_far_start():
    assert far_start_hits(Network("layer"), MapSize(), Training("online", conscience=True)) == [100] * 4


def test_a_neighbourhood_cures_a_far_start():
    assert far_start_hits(Network(), MapSize(2, 2, "rect"), Training("online")) == pytest.approx(
        [100] * 4, abs=1
    )


@pytest.mark.parametrize("seed", range(5))
def test_convex_combination_leaves_no_dead_neuron(seed):
    training = Training("online", convex_combination=True)
    analysis = analysis_of(
        blobs((80,) * 4, 4, seed),
        "group",
        network=Network("layer"),
        training=training,
        unit_rows=True,
        seed=seed,
    )
    rows = exported(analysis)
    assert analysis.model.hits.all()
    assert same_partition(rows.cluster, rows.group)
