"""Step 2: which rows are held out for testing."""

from msgspec.structs import replace

from engine.core.limits import MAX_ROWS
from engine.core.translation import tr, tr_n
from engine.describe import labels
from engine.features.fitting import usable_rows
from engine.features.settings import Split
from engine.features.split import check_strata, count_test_rows
from engine.pipeline.recipe import MAX_SEED, Recipe
from gui.widgets.fields import Choice, Form, Share, Whole
from gui.widgets.task_bar import Bar
from gui.widgets.text import hint, label
from wizards.clustering.draft import Draft
from wizards.clustering.settings_page import SettingsPage


class SplitPage(SettingsPage):
    """The size of the test set, how it is picked, and the seed."""

    topic = "test-rows"

    def __init__(self, draft: Draft) -> None:
        purpose = tr(
            "Test rows take no part in scaling or training, so they show how the map fits new rows. "
            "They still get a cluster."
        )
        super().__init__(draft, tr("Test rows"), purpose)
        self._usable = 0
        self.by_count = Choice({False: tr("A share of the rows"), True: tr("A number of rows")})
        self.share, self.count = Share(99.99), Whole(0, MAX_ROWS)
        self.method, self.seed = Choice(labels.SPLITS), Whole(0, MAX_SEED)
        self.sizes, self._bar, self._left_out = label(look="heading"), Bar(), hint()
        self._bar.setAccessibleName(tr("Share of training rows"))
        self._form = form = Form()
        form.add(tr("Hold &out"), self.by_count, tr("How the size of the test set is given."))
        form.add(
            tr("&Test share"), self.share, tr("5% is plenty for clustering. With 0, every row is trained on.")
        )
        form.add(tr("&Test rows"), self.count, tr("With 0, every row is trained on."))
        form.add(
            tr("&Pick them"),
            self.method,
            tr("Stratified keeps each class's share the same in both sets. It needs a target."),
        )
        form.add(
            tr("&Seed"), self.seed, tr("Fixes every random choice: the same seed gives the same result.")
        )
        self.arrange(form, label(), self.sizes, self._bar, self._left_out, None)
        self.watch(self.apply, self.by_count, self.share, self.count, self.method, self.seed)

    def enter(self) -> None:
        self._usable = int(usable_rows(self.draft.table, self.draft.plans).sum())
        super().enter()

    def fill(self, recipe: Recipe) -> None:
        self.by_count.set_value(recipe.split.count is not None)
        self.share.set_value(recipe.split.share)
        self.count.set_value(recipe.split.count or 0)
        self.method.set_value(recipe.split.method)
        self.seed.set_value(recipe.seed)

    def edited(self, recipe: Recipe) -> Recipe:
        count = self.count.value() if self.by_count.value() else None
        return replace(
            recipe, split=Split(self.share.value(), count, self.method.value()), seed=self.seed.value()
        )

    def show_effects(self) -> None:
        split, left_out = self.draft.recipe.split, self.draft.table.n_rows - self._usable
        self._form.show_line(self.share, split.count is None)
        self._form.show_line(self.count, split.count is not None)
        self.sizes.clear()
        n_test = count_test_rows(self._usable, split)
        if split.count is None:
            self.count.set_value(n_test)
        training = tr_n("{n} training row", "{n} training rows", self._usable - n_test)
        self.sizes.setText(", ".join([training, tr_n("{n} test row", "{n} test rows", n_test)]))
        self._bar.show_share(1 - n_test / self._usable)
        note = tr_n(
            "{n} row is in neither set: it is a total, or has no input. The export keeps and flags it.",
            "{n} rows are in neither set: they are totals, or have no input. "
            "The export keeps and flags them.",
            left_out,
        )
        self._left_out.setText(note if left_out else "")
        check_strata(split, self.draft.target is not None)
