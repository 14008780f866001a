"""Step 1 of importing: where the table lies in the file, and how it is written."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QTimer

from engine.core.formatting import shortened
from engine.core.translation import Text, later, tr, tr_n
from engine.describe import reading_labels
from engine.describe.reading_labels import setting_text
from engine.tables.formats.text.text_encoding import UNICODE
from engine.tables.table import Source
from gui.widgets.fields import Choice, Form, RowList, Tick
from gui.widgets.layouts import button, column, panel, row
from gui.widgets.text import hint
from wizards.importing.loader import Loader
from wizards.importing.preview import Preview
from wizards.importing.reading_page import ReadingPage

_TYPING_DELAY_MS = 400
# For each field of Reading, its title and the values on offer.
_OPTIONS: dict[str, tuple[Text, Iterable[Any]]] = {
    "sheet": (later("&Sheet"), ()),
    "encoding": (later("&Encoding"), reading_labels.ENCODINGS),
    "separator": (later("Se&parator"), reading_labels.SEPARATORS),
    "decimal": (later("&Decimal mark"), reading_labels.DECIMAL_MARKS),
    "day_first": (later("Da&tes"), reading_labels.DATE_ORDERS),
    "header_row": (later("Header &row"), ("none", *range(1, 201))),
    "header_depth": (later("Header he&ight"), range(1, 7)),
}
# These describe one sheet, and would misread another.
_OF_ONE_SHEET = ("header_row", "header_depth")
_OF_TEXT = ("encoding", "separator")


class LayoutPage(ReadingPage):
    """The reading's settings, each showing its guess, beside the preview."""

    topic = "reading"

    def __init__(self, loader: Loader) -> None:
        super().__init__(
            loader, tr("Reading"), tr("Everything is guessed. If the preview looks wrong, change the guess.")
        )
        self.choices = {name: Choice() for name in _OPTIONS}
        self.skipped, self.words, self.preview = RowList(), hint(), Preview(loader)
        self._form = form = Form(104, 190)
        for name, (title, _) in _OPTIONS.items():
            form.add(str(title), self.choices[name])
        form.add(tr("&Leave out rows"), self.skipped)
        self.skip_button = button(tr("Leave out the selected ro&ws"), self._skip_selected)
        self.skip_button.setEnabled(False)
        self.skip_hidden = Tick()
        side = panel(column(form, self.skip_button, row(self.skip_hidden, None), self.words, None))
        side.setFixedWidth(max(316, form.minimumSize().width()))
        self.arrange((row(side, (self.preview, 1)), 1))
        typing = QTimer(self, singleShot=True, interval=_TYPING_DELAY_MS)
        typing.timeout.connect(self._apply)
        self._typing = typing
        self.watch(self._apply, *self.choices.values(), self.skip_hidden)
        self.watch(typing.start, self.skipped)
        selection = self.preview.view.selectionModel()
        selection.selectionChanged.connect(lambda: self.skip_button.setEnabled(selection.hasSelection()))
        with self.filling():
            self.skipped.set_value(loader.reading.skip_rows)
            self.skip_hidden.set_value(loader.reading.skip_hidden)

    def show_reading(self) -> None:
        loader = self.loader
        source = loader.table.source if loader.table else None
        for name, (_, offered) in _OPTIONS.items():
            values = list(loader.sheets if name == "sheet" else offered)
            chosen, used = getattr(loader.reading, name), getattr(source.reading, name) if source else None
            guess = tr("Guess")
            if chosen is None and used is not None:
                guess = tr("Guess: {value}", value=setting_text(name, used))
            if chosen is not None and chosen not in values:
                values.insert(0, chosen)
            self.choices[name].offer({None: guess} | {value: setting_text(name, value) for value in values})
            self.choices[name].set_value(chosen)
            if name == "sheet":
                self._form.show_line(self.choices[name], bool(loader.sheets))
            elif name in _OF_TEXT:
                is_text = not loader.sheets and (source is None or used is not None)
                self._form.show_line(self.choices[name], is_text)
        self.words.setText(
            _encoding_advice(source, guessed=loader.reading.encoding is None) if source else ""
        )
        hidden = source.hidden_rows if source else 0
        if hidden:
            self.skip_hidden.setText(tr_n("Leave o&ut {n} hidden row", "Leave o&ut {n} hidden rows", hidden))
        else:
            self.skip_hidden.setText(tr("Leave o&ut hidden rows"))
        self.skip_hidden.setVisible(hidden > 0 or loader.reading.skip_hidden)
        self.skip_button.setEnabled(self.preview.view.selectionModel().hasSelection())

    def validatePage(self) -> bool:
        if self._typing.isActive():
            self._apply()
        return self.isComplete()

    def _apply(self) -> None:
        self._typing.stop()
        with self.explaining():
            chosen = {name: choice.value() for name, choice in self.choices.items()}
            reading = replace(
                self.loader.reading,
                skip_rows=self.skipped.value(),
                skip_hidden=self.skip_hidden.value(),
                **chosen,
            )
            if reading.sheet != self.loader.reading.sheet:
                reading = replace(reading, skip_rows=(), **dict.fromkeys(_OF_ONE_SHEET))
                with self.filling():
                    self.skipped.clear()
            self.loader.read(reading)

    def _skip_selected(self) -> None:
        self.skipped.set_value(sorted({*self.loader.reading.skip_rows, *self.preview.selected_source_rows()}))
        self._apply()


def _encoding_advice(source: Source, guessed: bool) -> str:
    if not source.reading.encoding or not source.sample_words:
        return ""
    words = ", ".join(shortened(word, 24) for word in source.sample_words)
    if guessed and source.reading.encoding not in UNICODE:
        return tr(
            "The encoding is only a guess. If these words look wrong, choose another: {words}", words=words
        )
    return tr("If these words look wrong, choose another encoding: {words}", words=words)
