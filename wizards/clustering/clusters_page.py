"""Step 6: how cells are joined into clusters, and the classifier for a target."""

from msgspec.structs import replace

from engine.clusters.settings import Clustering
from engine.competitive.settings import Lvq
from engine.core.limits import MAX_CLUSTERS, MAX_LVQ_STEPS
from engine.describe import labels
from engine.features.yes_no import is_yes_no
from engine.pipeline.recipe import Recipe
from engine.pipeline.training_plan import check_count
from gui.widgets.fields import Choice, Form, Optional, Real, Share, Whole
from wizards.clustering.draft import Draft
from wizards.clustering.settings_page import SettingsPage

_ABOUT = {
    "auto": "Follows the groups whatever their shape, and says so if there are none.",
    "ward": "Joins neighbouring cells step by step into compact, connected areas.",
    "kmeans": "Round clusters of similar size.",
    "threshold": "A small network founds a cluster for each cell that it does not recognise.",
}
_USUAL_RULE = f"{labels.LVQ_RULES[Lvq().rule]} (recommended)"


class ClustersPage(SettingsPage):
    def __init__(self, draft: Draft) -> None:
        super().__init__(
            draft,
            "Clusters",
            "The method and the count can also be changed after training, with no need to train again.",
        )
        self.method = Choice(labels.METHODS)
        self.fixed, self.count = Choice({False: "Automatic", True: "Fixed"}), Whole(1, MAX_CLUSTERS)
        self.significance = Real(1e-6, 0.5, 0.005, 6)
        self.output_threshold, self.merge_threshold = Real(0.001, 1, 0.01), Optional(Real(0, 1e9, 0.1), 1)
        self.measure = Choice(labels.METRICS)
        self.rule = Choice({None: "No refining", **labels.LVQ_RULES, Lvq().rule: _USUAL_RULE})
        self.rate, self.window_size, self.epsilon = Real(0.0001, 1, 0.005, 4), Share(), Real(0, 1, 0.05)
        self.steps = Optional(Whole(1, MAX_LVQ_STEPS), 10_000)
        self._form = form = Form()
        form.add("&Method", self.method)
        form.add("N&umber of clusters", self.fixed, "Automatic finds how many groups the rows support.")
        form.add("&Clusters", self.count, "Exactly this many are made.")
        form.add(
            "&Significance level",
            self.significance,
            "A lower level asks for stronger evidence, and so gives fewer clusters.",
        )
        form.add("&Output threshold", self.output_threshold, "A lower one founds more clusters.")
        form.add(
            "Merge centres &within",
            self.merge_threshold,
            "Unticked, it is taken from the widest gap between centres.",
        )
        form.add("Measure centres b&y", self.measure, "Hamming counts the answers that differ.")
        self._lvq_heading = form.add_heading("Predicting the target")
        form.add(
            "Re&fine by",
            self.rule,
            "LVQ moves the cells to predict the classes better. The clusters stay as they are.",
        )
        form.add("R&ate", self.rate, "The size of the first step. It falls to 0.")
        form.add(
            "W&indow", self.window_size, "How near to a border between classes a row must lie to move it."
        )
        form.add("&Epsilon", self.epsilon, "The pull on two cells that are both right.")
        form.add("S&teps", self.steps, "Unticked, it suits the rule and the map.")
        self.arrange(form, None)
        clustering = (
            self.method,
            self.fixed,
            self.count,
            self.significance,
            self.output_threshold,
            self.merge_threshold,
            self.measure,
        )
        self.watch(self.apply, *clustering, self.rule, self.rate, self.window_size, self.epsilon, self.steps)

    def applies(self) -> bool:
        kind = self.draft.recipe.network.kind
        return kind == "map" or (kind == "layer" and self.draft.has_classes)

    def fill(self, recipe: Recipe) -> None:
        clustering, lvq = recipe.clustering, recipe.lvq or Lvq()
        self.method.set_value(clustering.method)
        self.fixed.set_value(clustering.count is not None)
        self.count.set_value(clustering.count or 3)
        self.significance.set_value(clustering.significance)
        self.output_threshold.set_value(clustering.output_threshold)
        self.merge_threshold.set_value(clustering.merge_threshold)
        self.measure.set_value(clustering.metric)
        self.rule.set_value(recipe.lvq and lvq.rule)
        self.rate.set_value(lvq.rate)
        self.window_size.set_value(lvq.window)
        self.epsilon.set_value(lvq.epsilon)
        self.steps.set_value(lvq.steps)

    def edited(self, recipe: Recipe) -> Recipe:
        method, rule = self.method.value(), self.rule.value()
        clustering = Clustering(
            method,
            self.count.value() if self.fixed.value() and method != "threshold" else None,
            self.significance.value(),
            self.output_threshold.value(),
            self.merge_threshold.value(),
            self.measure.value(),
        )
        lvq = rule and Lvq(
            rule, self.rate.value(), self.window_size.value(), self.epsilon.value(), self.steps.value()
        )
        return replace(recipe, clustering=clustering, lvq=lvq)

    def show_effects(self) -> None:
        draft, recipe = self.draft, self.draft.recipe
        clustering, rule = recipe.clustering, recipe.lvq and recipe.lvq.rule
        is_map, refinable = recipe.network.kind == "map", draft.has_classes or recipe.lvq is not None
        by_threshold = is_map and clustering.method == "threshold"
        counted = is_map and not by_threshold
        self._form.explain(self.method, _ABOUT[clustering.method])
        self._lvq_heading.setVisible(refinable)
        for field, visible in (
            (self.method, is_map),
            (self.fixed, counted),
            (self.count, counted and clustering.count is not None),
            (self.significance, counted and clustering.count is None),
            (self.output_threshold, by_threshold),
            (self.merge_threshold, by_threshold),
            (
                self.measure,
                by_threshold and (clustering.metric == "hamming" or all(map(is_yes_no, draft.inputs))),
            ),
            (self.rule, refinable),
            (self.rate, rule is not None),
            (self.window_size, rule in ("lvq2", "lvq3")),
            (self.epsilon, rule == "lvq3"),
            (self.steps, rule is not None),
        ):
            self._form.show_line(field, visible)
        if counted and clustering.count is not None and draft.training_plan is not None:
            check_count(recipe, draft.training_plan.lattice)
