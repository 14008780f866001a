"""A MAXNET layer, a Hamming network or a winner-only layer, shown its rows one at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtWidgets import QDialog, QWidget

from engine.competitive.lesson import Lesson, Step, Vectors
from engine.competitive.lesson_kinds import LessonKey
from engine.core.arrays import Floats, count_codes
from engine.core.errors import UserError
from engine.core.formatting import NO_VALUE, count_text
from engine.core.limits import MAX_LESSON_INPUTS, MAX_LESSON_NEURONS, MAX_LESSON_ROWS
from engine.core.translation import Text, later, tr
from engine.describe.names import cluster_titles
from engine.describe.networks import neuron_colours, neuron_names
from engine.pipeline.analysis import Analysis
from engine.pipeline.lessons import example_lesson, lesson_of, with_rows, with_weights
from engine.tables.read import read_pasted, read_table
from engine.tables.table import Table
from gui.views.lesson.vectors import Results, VectorsView
from gui.views.lesson.working import Working
from gui.widgets.dialogs import warn
from gui.widgets.fields import Choice, Real, Tick, Whole
from gui.widgets.files import TABLE_PATTERNS, choose_to_open
from gui.widgets.layouts import button, column, fit_to_screen, panel, row
from gui.widgets.text import hint, label
from gui.widgets.theme import SPACING, icon
from gui.work.jobs import Lane

LESSONS: dict[LessonKey, Text] = {
    "maxnet": later("MAXNET layer"),
    "hamming": later("Hamming network"),
    "layer": later("Winner-only layer"),
}
_ABOUT = {
    "maxnet": later("Present the first row: B wins it and learns, and other rows change hands."),
    "hamming": later("Present the first row: it goes to the pattern from which it differs least."),
    "layer": later("The neurons start far off, so one takes every row. Start again with a conscience."),
    "analysis": later("The trained weights, and rows as they were coded. The analysis is never changed."),
}
# All rows take about this long, but one never longer than a glance needs.
_PLAYING_MS, _SLOWEST_MS = 6000, 500
_LONGEST_TRAIL = 2 * MAX_LESSON_ROWS
_SIZE = QSize(1180, 680)

Loader = Callable[[Lesson, Table], Lesson]


class LessonDialog(QDialog):
    """The weights and the rows to edit, beside the working of the last step.

    It opens on the example of a `kind`, or else on the `analysis`, which must not be a map's.
    """

    def __init__(self, parent: QWidget, analysis: Analysis | None, kind: LessonKey | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Networks step by step"))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._analysis, self._lane, self._player = analysis, Lane(self), QTimer(self)
        self.lesson: Lesson | None = None
        self._trail: list[Floats] = []
        self._rows_to_play = 0
        # What was typed for one network is still there after a look at another.
        self._starts: dict[str, Lesson] = {}
        self.source = Choice({**({"analysis": tr("This analysis")} if analysis else {}), **LESSONS})
        self.source.setAccessibleName(tr("Network"))
        self.source.setMinimumWidth(180)
        self.source.set_value(kind or ("analysis" if analysis else "maxnet"))
        self._about, self._weights_title = hint(), label(look="heading")
        self.weights, self.rows, self.working = VectorsView(tr("Weights")), VectorsView(tr("Rows")), Working()
        self.n_neurons = Whole(1, MAX_LESSON_NEURONS, tr("Neurons"))
        self.n_inputs = Whole(1, MAX_LESSON_INPUTS, tr("Inputs"))
        self.n_rows = Whole(1, MAX_LESSON_ROWS, tr("Rows"))
        self.learning, self.conscience = Tick(tr("&Learn at rate")), Tick(tr("&Conscience"))
        self.learning.set_value(True)
        self.rate = Real(0.0001, 1, 0.05, 4, tr("Rate"))
        self.play_button = button(tr("Present &all"), self._toggle_playing, "play")
        self._arrange()
        self._connect()
        fit_to_screen(self, _SIZE)
        self._open_source()

    def _arrange(self) -> None:
        weights_tools = row(
            self._weights_title,
            None,
            *(label(tr("Neurons")), self.n_neurons, label(tr("Inputs")), self.n_inputs),
            button(tr("Load &weights…"), partial(self._choose_file, with_weights)),
        )
        rows_tools = row(
            label(tr("Rows"), "heading"),
            None,
            self.n_rows,
            button(tr("Load &rows…"), partial(self._choose_file, with_rows)),
        )
        controls = row(
            button(tr("&Present the row"), self._present, look="primary"),
            self.play_button,
            button(tr("&Start again"), self._start_again, "restart"),
            *(self.learning, self.rate, self.conscience),
            None,
        )
        tables = column(weights_tools, (self.weights, 2), rows_tools, (self.rows, 7))
        self.weights.setMinimumHeight(110)
        self._body, self._controls = panel(row((tables, 1), (self.working, 1))), panel(controls)
        top, bottom = (
            row(self.source, (self._about, 1)),
            row((self._controls, 1), button(tr("Close"), self.reject)),
        )
        self.setLayout(column(top, (self._body, 1), bottom, margin=SPACING + 2))

    def _allow_work(self, allowed: bool) -> None:
        for part in (self._body, self._controls):
            part.setEnabled(allowed)

    def _connect(self) -> None:
        self.source.changed.connect(self._open_source)
        self._player.timeout.connect(self._present)
        self._lane.busy_changed.connect(lambda busy: self._allow_work(not busy and bool(self.lesson)))
        self.weights.vectors_model.edited.connect(self._edit_weights)
        self.rows.vectors_model.edited.connect(self._edit_rows)
        for view, loader in ((self.weights, with_weights), (self.rows, with_rows)):
            view.pasted.connect(partial(self._load, loader))
        for field in (self.n_neurons, self.n_inputs, self.n_rows):
            field.setKeyboardTracking(False)
            field.changed.connect(self._resize)
        for dependent in (self.rate, self.conscience):
            self.learning.toggled.connect(dependent.setEnabled)

    def _open_source(self) -> None:
        source, analysis, kept = self.source.value(), self._analysis, self._starts.get(self.source.value())

        def make() -> Lesson:
            if source == "analysis" and analysis is not None:
                return kept or lesson_of(analysis, cluster_titles(analysis.model.partition))
            return kept or example_lesson(source)

        def opened(lesson: Lesson) -> None:
            self._about.setText(str(_ABOUT[source]))
            self.rate.set_value(lesson.rate)
            self.conscience.set_value(lesson.conscience)
            self._begin(lesson, 0)
            self._allow_work(True)

        self.lesson = None
        self._about.setText(tr("Working…"))
        self._in_job(make, opened, self._about.setText)

    def _choose_file(self, loader: Loader) -> None:
        choose_to_open(self, tr("Load a table"), {TABLE_PATTERNS: tr("Tables")}, partial(self._load, loader))

    def _load(self, loader: Loader, source: Path | str) -> None:
        lesson = self._current()
        self._in_job(
            lambda: loader(lesson, read_table(source) if isinstance(source, Path) else read_pasted(source)),
            partial(self._begin, position=0),
            partial(warn, self),
        )

    def _in_job(
        self, make: Callable[[], Lesson], done: Callable[[Lesson], object], failed: Callable[[str], object]
    ) -> None:
        def work(_: object) -> Lesson:
            lesson = make()
            # The rules are compiled at their first use, which must not be on the window's thread.
            lesson.present(0, learning=True).after.winners()
            return lesson

        self._set_playing(False)
        self._lane.start(work, done, failed)

    def _current(self) -> Lesson:
        assert self.lesson is not None
        conscience = self.conscience.value()
        wins = self.lesson.wins if conscience else None
        return replace(self.lesson, rate=self.rate.value(), conscience=conscience, wins=wins)

    def _edit_weights(self, neurons: Vectors) -> None:
        self._edit(lambda: replace(self._current(), neurons=neurons, wins=None))

    def _edit_rows(self, rows: Vectors) -> None:
        """The weights stay as they are, and so do those to start again from."""
        source = self.source.value()
        try:
            self._starts[source] = replace(self._starts[source], rows=rows)
        except UserError as error:
            warn(self, str(error))
        else:
            self._show(replace(self._current(), rows=rows), None)

    def _resize(self) -> None:
        sizes = self.n_neurons.value(), self.n_inputs.value(), self.n_rows.value()
        self._edit(lambda: self._current().resized(*sizes))

    def _edit(self, edited: Callable[[], Lesson]) -> None:
        try:
            self._begin(edited())
        except UserError as error:
            warn(self, str(error))

    def _start_again(self) -> None:
        self._begin(self._starts[self.source.value()], 0)

    def _begin(self, lesson: Lesson, position: int | None = None) -> None:
        """Take these as the starting weights, and go to the row at `position` if one is given."""
        self._set_playing(False)
        self._starts[self.source.value()], self._trail = lesson, [lesson.neurons.values]
        self._show(lesson, None)
        if position is not None:
            self._go_to(position)

    def _present(self) -> None:
        lesson, position = self._current(), max(self.rows.currentIndex().row(), 0)
        step = lesson.present(position, self.learning.value())
        self._trail = [*self._trail[-_LONGEST_TRAIL:], step.after.neurons.values]
        self._show(step.after, step)
        self._go_to((position + 1) % len(lesson.rows.names))
        self._rows_to_play -= 1
        if not self._rows_to_play:
            self._set_playing(False)

    def _go_to(self, position: int) -> None:
        self.rows.setCurrentIndex(self.rows.vectors_model.index(position, 0))

    def _toggle_playing(self) -> None:
        self._set_playing(not self._player.isActive())

    def _set_playing(self, playing: bool) -> None:
        self.play_button.setText(tr("P&ause") if playing else tr("Present &all"))
        self.play_button.setIcon(icon("pause" if playing else "play"))
        if playing:
            self._rows_to_play = self.n_rows.value()
            self._player.start(min(_PLAYING_MS // self.n_rows.value(), _SLOWEST_MS))
        else:
            self._player.stop()

    def _show(self, lesson: Lesson, step: Step | None) -> None:
        self.lesson, winners, colours = lesson, lesson.winners(), neuron_colours(lesson)
        won = [count_text(count) for count in count_codes(winners, len(colours))]
        self.weights.vectors_model.show_vectors(
            lesson.inputs,
            lesson.neurons,
            Results(tr("Rows won"), won, colours, step.winner if step else None),
        )
        # A row with no winner has -1, and so takes the last of each list.
        names, marks = [*neuron_names(lesson), NO_VALUE], [*colours, ""]
        texts, squares = [names[winner] for winner in winners], [marks[winner] for winner in winners]
        results = Results(tr("Winner now"), texts, squares, step.position if step else None)
        self.rows.vectors_model.show_vectors(lesson.inputs, lesson.rows, results)
        self.working.show_step(lesson, step, winners, self._trail)
        self._weights_title.setText(tr("Patterns") if lesson.kind.has_patterns else tr("Weights"))
        for control in (self.learning, self.rate):
            control.setVisible(not lesson.kind.has_patterns)
        self.conscience.setVisible(not lesson.kind.has_contest)
        counts = len(colours), len(lesson.inputs), len(winners)
        for field, count in zip((self.n_neurons, self.n_inputs, self.n_rows), counts, strict=True):
            with QSignalBlocker(field):
                field.set_value(count)
