"""The choice of what is drawn over the maps, with the few settings that each choice needs."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from engine.core.progress import Progress
from engine.core.translation import later, tr
from engine.output.pictures.in_cells import HitCounts, Pies, WeightBars
from engine.output.pictures.marks import Marks
from engine.output.pictures.paths import Paths
from engine.output.pictures.row_names import RowNames
from engine.pipeline.analysis import Analysis
from engine.pipeline.members import (
    Members,
    category_columns,
    name_columns,
    suggest_names,
    suggest_times,
    time_columns,
)
from engine.tables.table import Column, Table
from gui.views.members_dialog import MembersDialog
from gui.widgets.dialogs import present, warn
from gui.widgets.fields import Choice
from gui.widgets.layouts import button, panel, row
from gui.widgets.text import clipped_label, label
from gui.work.jobs import Lane


class Kind(StrEnum):
    """What is drawn over the maps."""

    NOTHING = "nothing"
    NAMES = "names"
    PATHS = "paths"
    HITS = "hits"
    PIES = "pies"
    BARS = "bars"


_TITLES = {
    Kind.NOTHING: later("Colours only"),
    Kind.NAMES: later("Row names"),
    Kind.PATHS: later("Paths"),
    Kind.HITS: later("Hit counts"),
    Kind.PIES: later("Pies"),
    Kind.BARS: later("Weight bars"),
}
# Any other period is the position of a row that has it.
_LATEST, _EVERY = -1, -2
_MOST_PERIODS = 300
_FIRST_FOLLOWED = 3


@dataclass(frozen=True)
class _Suggestion:
    names: Column | None
    times: Column | None
    categories: list[Column]


class MarksBar(QWidget):
    """A line of settings, hidden while none is needed. The owner places `kind`, the choice itself.

    Signals:
        changed: `marks` are others.
    """

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.marks = Marks()
        self.followed: list[int] | None = None
        self._analysis: Analysis | None = None
        self._members: Members | None = None
        self._picked: dict[Choice, str | None] = {}  # the names of the columns that the user chose
        self._suggesting, self._making = Lane(self), Lane(self)
        self.kind = Choice(_TITLES, tr("Show on the maps"))
        self.kind.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.names, self.times = Choice(name=tr("Column of names")), Choice(name=tr("Column of times"))
        self.period, self.category = Choice(name=tr("Time shown")), Choice(name=tr("Column of categories"))
        self._parts = {
            field: panel(row(label(title), field))
            for field, title in (
                (self.names, tr("Names")),
                (self.times, tr("Time")),
                (self.period, tr("At")),
                (self.category, tr("Categories")),
            )
        }
        self._choose, self.hint = button(tr("Members…"), self._choose_members), clipped_label("hint")
        self.setLayout(row(*self._parts.values(), self._choose, (self.hint, 1)))
        self.hide()
        for field in (self.kind, self.period, self.category):
            field.changed.connect(self._make)
        for field in (self.names, self.times):
            field.changed.connect(self._take_columns)
        for field in (self.names, self.times, self.category):
            field.activated.connect(lambda _, picked=field: self._note_pick(picked))

    @property
    def columns(self) -> tuple[Column | None, Column | None]:
        """The columns of names and of times, if there are any."""
        return self.names.value(), self.times.value()

    def show_analysis(self, analysis: Analysis) -> None:
        former, self._analysis = self._analysis, analysis
        if former is None or former.model.network is not analysis.model.network:
            # They belong to other cells.
            self._show(Marks())
        if former is not None and former.table is analysis.table and former.plans == analysis.plans:
            self._take_columns(keep_followed=True)
            return
        self._making.cancel()
        self._members = None
        for field in self._parts:
            field.offer({})
        if former is None or _outline(former.table) != _outline(analysis.table):
            self._picked.clear()
            self.kind.set_value(Kind.NOTHING)
        self._suggesting.start(partial(_suggest, analysis), self._offer, partial(warn, self))

    def _offer(self, suggestion: _Suggestion) -> None:
        """What the user picked for an earlier analysis of the table stays."""
        assert self._analysis is not None
        for field, columns, suggested in (
            (self.names, name_columns(self._analysis), suggestion.names),
            (self.times, time_columns(self._analysis), suggestion.times),
            (self.category, suggestion.categories, next(iter(suggestion.categories), None)),
        ):
            with QSignalBlocker(field):
                field.offer({None: tr("None"), **{column: column.name for column in columns}})
                field.set_value(suggested)
                by_name: dict[str | None, Column | None] = {column.name: column for column in columns}
                by_name[None] = None
                if field in self._picked and self._picked[field] in by_name:
                    field.set_value(by_name[self._picked[field]])
        self._take_columns()

    def _note_pick(self, field: Choice) -> None:
        column: Column | None = field.value()
        self._picked[field] = None if column is None else column.name

    def _take_columns(self, keep_followed: bool = False) -> None:
        names, times = self.columns
        self._members = (
            Members(self._analysis, names, times) if self._analysis and names is not None else None
        )
        if not keep_followed:
            self.followed = None
            self.period.offer({})
        self._make()

    def _make(self) -> None:
        kind, analysis, members = self.kind.value(), self._analysis, self._members
        timed = members is not None and members.times is not None
        self.setVisible(kind in (Kind.NAMES, Kind.PATHS, Kind.PIES))
        for field in (self.names, self.times):
            self._parts[field].setVisible(kind != Kind.PIES)
        self._parts[self.period].setVisible(kind == Kind.NAMES and timed)
        self._parts[self.category].setVisible(kind == Kind.PIES)
        self._choose.setVisible(kind == Kind.PATHS and timed)
        self._choose.setEnabled(self.followed is not None)
        self.hint.setText(self._advice(kind))
        self._making.cancel()
        category, period, followed = self.category.value(), self.period.value(), self.followed
        failed = partial(warn, self)
        if analysis is None:
            return
        if kind == Kind.NAMES and members is not None:
            self._making.start(lambda _: _names(members, period), self._named, failed)
        elif kind == Kind.PATHS and members is not None and timed:
            self._making.start(lambda _: _paths(members, followed), self._traced, failed)
        elif kind == Kind.PIES and category is not None:
            self._making.start(lambda _: Pies(analysis, category), self._show, failed)
        elif kind in (Kind.HITS, Kind.BARS):
            self._making.start(
                lambda _: (HitCounts if kind == Kind.HITS else WeightBars)(analysis), self._show, failed
            )
        elif self.marks.paleness:
            self._show(Marks())

    def _advice(self, kind: Kind) -> str:
        names, times = self.columns
        if kind == Kind.PIES:
            return tr("Choose a column of categories.") if self.category.value() is None else ""
        if names is None:
            return tr("Choose the column that names the rows.")
        if kind == Kind.PATHS and times is None:
            return tr("Paths need several rows for each name, and a column of their times.")
        return tr("A larger map shows more names.") if kind == Kind.NAMES else ""

    def _named(self, result: tuple[Marks, dict[int, str]]) -> None:
        marks, periods = result
        if not self.period.count():
            self.period.offer({_LATEST: tr("Latest"), _EVERY: tr("All times"), **periods})
        self._show(marks)

    def _traced(self, result: tuple[Marks, list[int]]) -> None:
        marks, self.followed = result
        self._choose.setEnabled(True)
        self._show(marks)

    def _show(self, marks: Marks) -> None:
        self.marks = marks
        self.changed.emit()

    def _choose_members(self) -> None:
        if self._members is not None:
            dialog = MembersDialog(self, self._members, self.followed or [])
            dialog.chosen.connect(self._follow)
            present(dialog)

    def _follow(self, followed: list[int]) -> None:
        self.followed = followed
        self._make()


def _outline(table: Table) -> tuple[str, list[str]]:
    """What stays the same when a table is analysed again."""
    return table.name, [column.name for column in table.columns]


def _suggest(analysis: Analysis, _: Progress) -> _Suggestion:
    names = suggest_names(analysis)
    return _Suggestion(
        names, None if names is None else suggest_times(analysis, names), category_columns(analysis)
    )


def _names(members: Members, period: int | None) -> tuple[Marks, dict[int, str]]:
    """The names at that period, and the periods on offer, the latest first."""
    if members.times is None:
        return RowNames(members, members.rows), {}
    rows = members.last_rows
    if period is not None and period != _LATEST:
        rows = members.rows if period == _EVERY else members.rows_at(period)
    periods = members.periods[::-1][:_MOST_PERIODS]
    return RowNames(members, rows), dict(zip(periods.tolist(), members.times.texts(periods), strict=True))


def _paths(members: Members, followed: list[int] | None) -> tuple[Marks, list[int]]:
    """At first, those of the members that went farthest."""
    if followed is None or max(followed, default=0) >= len(members.first_rows):
        followed = members.by_movement[:_FIRST_FOLLOWED].tolist()
    return Paths(members, followed), followed
