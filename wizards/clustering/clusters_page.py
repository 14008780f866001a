"""Step 6: how cells are joined into clusters, and the classifier for a target."""

from msgspec.structs import replace

from engine.competitive.settings import Lvq
from engine.core.limits import MAX_CLUSTERS, MAX_LVQ_STEPS
from engine.core.translation import later, tr
from engine.describe import labels
from engine.pipeline.recipe import Recipe
from engine.pipeline.training_plan import check_count
from gui.widgets.fields import Choice, Form, Optional, Real, Share, Whole
from gui.widgets.method_fields import MethodFields
from wizards.clustering.draft import Draft
from wizards.clustering.settings_page import SettingsPage

_ABOUT = {
    "auto": later("Follows natural groups of any shape, and says so if there are none."),
    "ward": later("Joins neighbouring cells step by step into compact, connected areas."),
    "kmeans": later("Round clusters of similar size."),
    "threshold": later("A small network founds a cluster for each cell that it does not recognise."),
}


class ClustersPage(SettingsPage):
    """The clustering method with its settings and, for a target of classes, LVQ."""

    topic = "clusters"

    def __init__(self, draft: Draft) -> None:
        super().__init__(
            draft,
            tr("Clusters"),
            tr("The method and the count can also be changed after training, with no need to train again."),
        )
        self.method = Choice(labels.METHODS)
        self.fixed, self.count = Choice({False: tr("Automatic"), True: tr("Fixed")}), Whole(1, MAX_CLUSTERS)
        usual = tr("{rule} (recommended)", rule=labels.LVQ_RULES[Lvq().rule])
        self.rule = Choice({None: tr("No refining"), **labels.LVQ_RULES, Lvq().rule: usual})
        self.rate, self.window_size, self.epsilon = Real(0.0001, 1, 0.005, 4), Share(), Real(0, 1, 0.05)
        self.steps = Optional(Whole(1, MAX_LVQ_STEPS), 10_000)
        self._form = form = Form()
        form.add(tr("&Method"), self.method)
        form.add(
            tr("N&umber of clusters"), self.fixed, tr("Automatic finds how many clusters the rows support.")
        )
        form.add(tr("&Clusters"), self.count, tr("Exactly this many are made."))
        self.settings = MethodFields(form)
        self._lvq_heading = form.add_heading(tr("Predicting the target"))
        form.add(
            tr("Re&fine by"),
            self.rule,
            tr("LVQ moves the cells to predict the classes better. The clusters stay as they are."),
        )
        form.add(tr("R&ate"), self.rate, tr("The size of the first step. It falls to 0."))
        form.add(
            tr("W&indow"),
            self.window_size,
            tr("How near to a border between classes a row must lie to move it."),
        )
        form.add(tr("&Epsilon"), self.epsilon, tr("The pull on two cells that are both right."))
        form.add(tr("S&teps"), self.steps, tr("Unticked, it suits the rule and the map."))
        self.arrange(form, None)
        clustering = (self.method, self.fixed, self.count, *self.settings.fields)
        self.watch(self.apply, *clustering, self.rule, self.rate, self.window_size, self.epsilon, self.steps)

    def applies(self) -> bool:
        kind = self.draft.kind
        return kind.has_lattice or (kind.follows_kohonen and self.draft.has_classes)

    def fill(self, recipe: Recipe) -> None:
        clustering, lvq = recipe.clustering, recipe.lvq or Lvq()
        self.method.set_value(clustering.method)
        self.fixed.set_value(clustering.count is not None)
        self.count.set_value(clustering.count or 3)
        self.settings.fill(clustering)
        self.rule.set_value(recipe.lvq and lvq.rule)
        self.rate.set_value(lvq.rate)
        self.window_size.set_value(lvq.window)
        self.epsilon.set_value(lvq.epsilon)
        self.steps.set_value(lvq.steps)

    def edited(self, recipe: Recipe) -> Recipe:
        method, rule = self.method.value(), self.rule.value()
        count = self.count.value() if self.fixed.value() and method != "threshold" else None
        clustering = self.settings.edited(replace(recipe.clustering, method=method, count=count))
        lvq = rule and Lvq(
            rule, self.rate.value(), self.window_size.value(), self.epsilon.value(), self.steps.value()
        )
        return replace(recipe, clustering=clustering, lvq=lvq)

    def show_effects(self) -> None:
        draft, recipe = self.draft, self.draft.recipe
        clustering, rule = recipe.clustering, recipe.lvq and recipe.lvq.rule
        is_map, refinable = draft.kind.has_lattice, draft.has_classes or recipe.lvq is not None
        takes_count = is_map and clustering.method != "threshold"
        self._form.explain(self.method, str(_ABOUT[clustering.method]))
        self._lvq_heading.setVisible(refinable)
        for field, visible in (
            (self.method, is_map),
            (self.fixed, takes_count),
            (self.count, takes_count and clustering.count is not None),
            (self.rule, refinable),
            (self.rate, rule is not None),
            (self.window_size, rule in ("lvq2", "lvq3")),
            (self.epsilon, rule == "lvq3"),
            (self.steps, rule is not None),
        ):
            self._form.show_line(field, visible)
        self.settings.show_for(clustering if is_map else None, draft.inputs)
        if takes_count and clustering.count is not None and draft.training_plan is not None:
            check_count(recipe, draft.training_plan.lattice)
