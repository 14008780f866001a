"""Step 3: the kind of network, and the map's size and shape."""

from msgspec.structs import replace
from PySide6.QtWidgets import QStackedWidget

from engine.core.errors import UserError
from engine.core.formatting import number_text, shortened
from engine.core.limits import MAX_CLUSTERS, MAX_MAP_SIDE
from engine.core.translation import later, tr
from engine.describe import labels
from engine.describe.networks import units_text
from engine.features.yes_no import YesNoInput, is_yes_no
from engine.pipeline.networks import NETWORK_KINDS, NetworkKind, pattern_positions
from engine.pipeline.recipe import Network, Recipe
from engine.pipeline.training_plan import class_column
from engine.som.settings import MapSize, fitting_height
from gui.widgets.fields import Choice, Form, RowList, Tick, Whole
from gui.widgets.rows import RowsView
from gui.widgets.sketches import LatticeSketch
from wizards.clustering.draft import Draft
from wizards.clustering.settings_page import SettingsPage

_ABOUT = {
    "map": later("Similar rows land in nearby cells, and the cells are then joined into clusters."),
    "layer": later("A few neurons with no neighbours. Each becomes a cluster."),
    "maxnet": later("Neurons compete for each yes/no row. A row with no winner stays unassigned."),
    "hamming": later("Each row goes to the pattern from which it differs in the fewest answers."),
}


class MapPage(SettingsPage):
    """The kind of network, with a map's size, a layer's neurons or a Hamming network's pattern rows."""

    topic = "map"

    def __init__(self, draft: Draft) -> None:
        super().__init__(
            draft,
            tr("Map"),
            tr("A finer map shows borders better. The suggested size suits most tables."),
        )
        self.kind, self.shape = Choice(labels.NETWORKS), Choice(labels.SHAPES)
        self.suggested = Tick(tr("Suggested from the data"))
        self.wrap = Tick(tr("Join opposite edges"))
        self.cells_x, self.cells_y = Whole(1, MAX_MAP_SIDE), Whole(1, MAX_MAP_SIDE)
        self.neurons, self.patterns = Whole(1, MAX_CLUSTERS), RowList()
        self.sketch, self.rows = LatticeSketch(tr("Lattice")), RowsView(tr("Rows to pick patterns from"))
        self._form = form = Form()
        form.add(tr("Net&work"), self.kind)
        form.add(tr("Si&ze"), self.suggested, tr("From the number of rows and the way they spread."))
        form.add(tr("Cells along &X"), self.cells_x, tr("The map's width."))
        form.add(tr("Cells along &Y"), self.cells_y)
        form.add(tr("&Shape"), self.shape, tr("Hexagons have six equal neighbours and show borders best."))
        form.add(tr("&Edges"), self.wrap, tr("No cell then lies at an edge, but a cluster may run over one."))
        form.add(tr("Ne&urons"), self.neurons, tr("One for each cluster that you want."))
        form.add(
            tr("Pattern r&ows"),
            self.patterns,
            tr("Select rows below, or leave this empty for each target class's majority row."),
        )
        self._below = QStackedWidget()
        self._below.addWidget(self.sketch)
        self._below.addWidget(self.rows)
        self.arrange(form, (self._below, 1))
        self.watch(self._size_by_hand, self.cells_x, self.cells_y)
        self.watch(self.apply, self.kind, self.suggested, self.shape, self.wrap, self.neurons, self.patterns)
        self.rows.selectionModel().selectionChanged.connect(self._pick_patterns)

    def enter(self) -> None:
        super().enter()
        if self.draft.kind.has_patterns and self.draft.recipe.network.reference_rows and self.isComplete():
            self.apply()  # the recipe takes the numbers that the page shows

    def fill(self, recipe: Recipe) -> None:
        reason, greyed = "", []
        if others := [column.name for column in self.draft.inputs if not is_yes_no(column)]:
            greyed = [key for key, kind in NETWORK_KINDS.items() if kind.needs_yes_no]
            reason = tr(
                "MAXNET and the Hamming network need yes/no inputs, and “{name}” is not one.",
                name=shortened(others[0], 40),
            )
        self.kind.grey_out(dict.fromkeys(greyed, reason))
        self.kind.set_value(recipe.network.kind)
        self.suggested.set_value(recipe.map.width is None)
        self.cells_x.set_value(recipe.map.width or self.cells_x.value())
        self.cells_y.set_value(recipe.map.height or self.cells_y.value())
        self.shape.set_value(recipe.map.shape)
        self.wrap.set_value(recipe.map.wrap)
        self.neurons.set_value(recipe.network.neurons)
        self.patterns.set_value(self._pattern_rows(recipe.network))

    def _pattern_rows(self, network: Network) -> list[int]:
        """In the spreadsheet's numbers, also where the recipe counts the table's own rows."""
        table = self.draft.table
        try:
            return [int(table.row_numbers[position]) for position in pattern_positions(network, table)]
        except UserError:
            # `show_effects` names the row that this table lacks.
            return list(network.pattern_rows)

    def edited(self, recipe: Recipe) -> Recipe:
        kind, size = NETWORK_KINDS[self.kind.value()], recipe.map
        self._show_fields(kind)
        network = replace(recipe.network, kind=kind.key, neurons=self.neurons.value())
        if kind.has_patterns:
            network = replace(network, reference_rows=(), pattern_rows=self.patterns.value())
        if kind.has_lattice:
            size = MapSize(shape=self.shape.value(), wrap=self.wrap.value())
            if not self.suggested.value():
                size = replace(size, width=self.cells_x.value(), height=self._height)
        return replace(recipe, network=network, map=size, lvq=recipe.lvq if kind.follows_kohonen else None)

    def show_effects(self) -> None:
        recipe, kind, training_plan = self.draft.recipe, self.draft.kind, self.draft.training_plan
        self._show_fields(kind)
        if kind.needs_yes_no:
            for column in self.draft.inputs:
                YesNoInput.of(column)
        kind.check(recipe, self.draft.table, class_column(self.draft.target))
        if (lattice := kind.lattice(recipe)) is None:
            if training_plan is None:
                return
            lattice = training_plan.lattice
            self.cells_x.set_value(lattice.width)
            self.cells_y.set_value(lattice.height)
        parts = [units_text(kind, lattice.n_cells)]
        if training_plan is not None:
            rows = number_text(len(training_plan.train_rows) / lattice.n_cells)
            parts.append(tr("training rows for each: about {rows}", rows=rows))
        self.sketch.set_title(" · ".join(parts))
        self.sketch.show_cells(lattice)

    @property
    def _height(self) -> int:
        return fitting_height(self.cells_y.value(), self.shape.value(), self.wrap.value())

    def _show_fields(self, kind: NetworkKind) -> None:
        about_height = tr("The map's height. With 1, the cells form a line.")
        if self._height != self.cells_y.value() and not self.suggested.value():
            about_height = tr(
                "Joined hexagons need an even height, so the map gets {height}.", height=self._height
            )
        self._form.explain(self.cells_y, about_height)
        self._form.explain(self.kind, str(_ABOUT[kind.key]))
        for field in (self.suggested, self.cells_x, self.cells_y, self.shape, self.wrap):
            self._form.show_line(field, kind.has_lattice)
        self._form.show_line(self.neurons, kind.has_neuron_count)
        self._form.show_line(self.patterns, kind.has_patterns)
        if kind.has_patterns and self.rows.rows_model.table is None:
            self.rows.rows_model.show_table(self.draft.table)
            self.rows.fit_columns()
        self._below.setCurrentWidget(self.rows if kind.has_patterns else self.sketch)

    def _size_by_hand(self) -> None:
        with self.filling():
            self.suggested.set_value(False)
        self.apply()

    def _pick_patterns(self) -> None:
        # One past the limit is enough to be refused.
        positions = self.rows.selected_rows()[: MAX_CLUSTERS + 1]
        self.patterns.set_value(self.draft.table.row_numbers[positions].tolist())
