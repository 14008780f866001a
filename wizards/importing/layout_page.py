"""Step 1 of importing: where the table lies in the file, and how it is written."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QTimer

from engine.core.formatting import shortened
from engine.describe import reading_labels
from gui.widgets.fields import Choice, Form, RowList
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.text import hint
from wizards.importing.loader import Loader
from wizards.importing.preview import Preview
from wizards.importing.reading_page import ReadingPage

_TYPING_DELAY_MS = 400
_HEADER_ROWS = 200
_OPTIONS: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": ("&Sheet", {}),
    "encoding": ("&Encoding", reading_labels.ENCODINGS),
    "separator": ("Se&parator", reading_labels.SEPARATORS),
    "decimal": ("&Decimal mark", {".": "Point", ",": "Comma"}),
    "day_first": ("Da&tes", {True: "Day first", False: "Month first"}),
    "header_row": (
        "Header &row",
        {"none": "No header", **{row: f"Row {row}" for row in range(1, _HEADER_ROWS + 1)}},
    ),
    "header_depth": ("Header he&ight", {1: "1 row", **{rows: f"{rows} rows" for rows in range(2, 7)}}),
}
# These describe one sheet, and would misread another.
_OF_ONE_SHEET = ("header_row", "header_depth")
_OF_TEXT = ("encoding", "separator")


class LayoutPage(ReadingPage):
    topic = "reading"

    def __init__(self, loader: Loader) -> None:
        super().__init__(
            loader, "Reading", "Everything is guessed. If the preview looks wrong, change the guess."
        )
        self.choices = {name: Choice() for name in _OPTIONS}
        self.skipped, self.words, self.preview = RowList(), hint(), Preview(loader)
        self._form = form = Form(104, 190)
        for name, (title, _) in _OPTIONS.items():
            form.add(title, self.choices[name])
        form.add("&Leave out rows", self.skipped)
        self.skip_button = button("Leave out the selected ro&ws", self._skip_selected)
        self.skip_button.setEnabled(False)
        side = panel(column(form, self.skip_button, self.words, None))
        side.setFixedWidth(316)
        self.arrange((row(side, (self.preview, 1)), 1))
        typing = QTimer(self, singleShot=True, interval=_TYPING_DELAY_MS)
        typing.timeout.connect(self._apply)
        self._typing = typing
        self.watch(self._apply, *self.choices.values())
        self.watch(typing.start, self.skipped)
        selection = self.preview.view.selectionModel()
        selection.selectionChanged.connect(lambda: self.skip_button.setEnabled(selection.hasSelection()))
        with self.filling():
            self.skipped.set_value(loader.reading.skip_rows)

    def show_reading(self) -> None:
        loader, source = self.loader, self.loader.table and self.loader.table.source
        for name, (_, options) in _OPTIONS.items():
            options = {sheet: sheet for sheet in loader.sheets} if name == "sheet" else options
            chosen, used = getattr(loader.reading, name), getattr(source.reading, name) if source else None
            guess = "Guess" if chosen is not None or used is None else f"Guess: {options.get(used, used)}"
            own = {} if chosen is None or chosen in options else {chosen: str(chosen)}
            self.choices[name].offer({None: guess, **own, **options})
            self.choices[name].set_value(chosen)
            if name == "sheet":
                self._form.show_line(self.choices[name], bool(loader.sheets))
            elif name in _OF_TEXT:
                is_text = not loader.sheets and (source is None or used is not None)
                self._form.show_line(self.choices[name], is_text)
        decoded = source.sample_words if source and source.reading.encoding else ()
        words = ", ".join(shortened(word, 24) for word in decoded)
        self.words.setText(f"If these words look wrong, choose another encoding: {words}" if words else "")
        self.skip_button.setEnabled(self.preview.view.selectionModel().hasSelection())

    def validatePage(self) -> bool:
        if self._typing.isActive():
            self._apply()
        return self.isComplete()

    def _apply(self) -> None:
        self._typing.stop()
        with self.explaining():
            chosen = {name: choice.value() for name, choice in self.choices.items()}
            reading = replace(self.loader.reading, skip_rows=self.skipped.value(), **chosen)
            if reading.sheet != self.loader.reading.sheet:
                reading = replace(reading, skip_rows=(), **dict.fromkeys(_OF_ONE_SHEET))
                with self.filling():
                    self.skipped.clear()
            self.loader.read(reading)

    def _skip_selected(self) -> None:
        self.skipped.set_value(sorted({*self.loader.reading.skip_rows, *self.preview.selected_source_rows()}))
        self._apply()
