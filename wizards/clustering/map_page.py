"""Step 3: the kind of network, and the map's size and shape."""

from msgspec.structs import replace
from PySide6.QtWidgets import QStackedWidget

from engine.core.formatting import counted, number_text
from engine.core.limits import MAX_CLUSTERS, MAX_MAP_SIDE
from engine.describe import labels
from engine.features.yes_no import YesNoInput, is_yes_no
from engine.pipeline.networks import kind_of
from engine.pipeline.recipe import Network, Recipe
from engine.pipeline.training_plan import class_column
from engine.som.settings import MapSize
from gui.widgets.fields import Choice, Form, RowList, Tick, Whole
from gui.widgets.rows import RowsView
from gui.widgets.sketches import LatticeSketch
from wizards.clustering.draft import Draft
from wizards.clustering.settings_page import SettingsPage

_ABOUT = {
    "map": "Similar rows land in nearby cells, and the cells are then joined into clusters.",
    "layer": "A few neurons with no neighbours. Each becomes a cluster.",
    "maxnet": "Neurons compete for each yes/no row. A row with no winner stays unassigned.",
    "hamming": "Each row goes to the pattern from which it differs in the fewest answers.",
}


class MapPage(SettingsPage):
    def __init__(self, draft: Draft) -> None:
        super().__init__(
            draft,
            "Map",
            "A finer map follows the borders between groups better. The suggested size suits most tables.",
        )
        self.kind, self.shape = Choice(), Choice(labels.SHAPES)
        self.suggested = Tick("Suggested from the data")
        self.cells_x, self.cells_y = Whole(1, MAX_MAP_SIDE), Whole(1, MAX_MAP_SIDE)
        self.neurons, self.references = Whole(1, MAX_CLUSTERS), RowList()
        self.sketch, self.rows = LatticeSketch("Lattice"), RowsView("Rows to pick patterns from")
        self._form = form = Form()
        form.add("Net&work", self.kind)
        form.add("Si&ze", self.suggested, "From the number of rows and the way they spread.")
        form.add("Cells along &X", self.cells_x, "The map's width.")
        form.add("Cells along &Y", self.cells_y, "The map's height. With 1, the cells form a line.")
        form.add("&Shape", self.shape, "Hexagons have six equal neighbours and show borders best.")
        form.add("Ne&urons", self.neurons, "One for each cluster that you want.")
        form.add(
            "Reference r&ows",
            self.references,
            "Select rows below, or leave this empty for each target class's majority row.",
        )
        self._below = QStackedWidget()
        self._below.addWidget(self.sketch)
        self._below.addWidget(self.rows)
        self.arrange(form, (self._below, 1))
        self.watch(self._size_by_hand, self.cells_x, self.cells_y)
        self.watch(self.apply, self.kind, self.suggested, self.shape, self.neurons, self.references)
        self.rows.selectionModel().selectionChanged.connect(self._pick_references)

    def fill(self, recipe: Recipe) -> None:
        all_yes_no = all(map(is_yes_no, self.draft.inputs))
        offered = ("map", "layer", recipe.network.kind)
        self.kind.offer(
            {kind: name for kind, name in labels.NETWORKS.items() if all_yes_no or kind in offered}
        )
        self.kind.set_value(recipe.network.kind)
        self.suggested.set_value(recipe.map.width is None)
        self.cells_x.set_value(recipe.map.width or self.cells_x.value())
        self.cells_y.set_value(recipe.map.height or self.cells_y.value())
        self.shape.set_value(recipe.map.shape)
        self.neurons.set_value(recipe.network.neurons)
        self.references.set_value(recipe.network.reference_rows)

    def edited(self, recipe: Recipe) -> Recipe:
        kind = self.kind.value()
        self._show_fields(kind)
        size, references = (
            recipe.map,
            self.references.value() if kind == "hamming" else recipe.network.reference_rows,
        )
        if kind == "map":
            size = MapSize(shape=self.shape.value())
            if not self.suggested.value():
                size = replace(size, width=self.cells_x.value(), height=self.cells_y.value())
        lvq = recipe.lvq if kind in ("map", "layer") else None
        return replace(recipe, network=Network(kind, self.neurons.value(), references), map=size, lvq=lvq)

    def show_effects(self) -> None:
        recipe, training_plan = self.draft.recipe, self.draft.training_plan
        kind = recipe.network.kind
        self._show_fields(kind)
        if kind in ("maxnet", "hamming"):
            for column in self.draft.inputs:
                YesNoInput.of(column)
        kind_of(recipe).check(recipe, self.draft.table, class_column(self.draft.target))
        if (lattice := kind_of(recipe).lattice(recipe)) is None:
            if training_plan is None:
                return
            lattice = training_plan.lattice
            self.cells_x.set_value(lattice.width)
            self.cells_y.set_value(lattice.height)
        title = counted(lattice.n_cells, "cell" if kind == "map" else "neuron")
        each = (
            f", about {number_text(len(training_plan.train_rows) / lattice.n_cells)} training rows each"
            if training_plan
            else ""
        )
        self.sketch.set_title(title + each)
        self.sketch.show_cells(lattice)

    def _show_fields(self, kind: str) -> None:
        self._form.explain(self.kind, _ABOUT[kind])
        for field in (self.suggested, self.cells_x, self.cells_y, self.shape):
            self._form.show_line(field, kind == "map")
        self._form.show_line(self.neurons, kind in ("layer", "maxnet"))
        self._form.show_line(self.references, kind == "hamming")
        if kind == "hamming" and self.rows.rows_model.table is None:
            self.rows.rows_model.show_table(self.draft.table)
            self.rows.fit_columns()
        self._below.setCurrentWidget(self.rows if kind == "hamming" else self.sketch)

    def _size_by_hand(self) -> None:
        with self.filling():
            self.suggested.set_value(False)
        self.apply()

    def _pick_references(self) -> None:
        # One past the limit is enough to be refused.
        self.references.set_value((self.rows.selected_rows()[: MAX_CLUSTERS + 1] + 1).tolist())
