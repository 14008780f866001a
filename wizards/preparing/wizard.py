"""The preparing wizard."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from engine.core.translation import tr
from engine.describe.preparation import offer_text
from engine.prepare.run import Prepared
from engine.prepare.steps import Step
from gui.widgets.dialogs import ask
from gui.window.help import show_help
from gui.work.document import Loaded
from wizards.frame import Button, Option, Wizard
from wizards.preparing.steps_page import StepsPage


class PreparingWizard(Wizard):
    """Edits `steps` or, given None, proposes the table's own offer. `done` gets None if it is cancelled."""

    def __init__(
        self,
        parent: QWidget,
        loaded: Loaded,
        steps: Sequence[Step] | None,
        done: Callable[[Prepared | None], object],
    ) -> None:
        source, offer = loaded.prepared.source, loaded.offer
        purpose = tr("The steps run in order, now and on every file that you score later.")
        proposing = steps is None and offer is not None
        if steps is None and offer is not None:
            steps = offer.steps
            advice = tr("To cluster the customers, continue with one row for each.")
            purpose = f"{offer_text(offer, source.n_rows)} {advice}"
        self.steps_page = StepsPage(source, steps or (), offer, purpose)
        super().__init__(parent, tr("Prepare {file}", file=source.name), [self.steps_page])
        self._done, self._first_steps = done, list(steps or ())
        self.setButtonText(Button.FinishButton, tr("C&ontinue"))
        if proposing:
            self.setOption(Option.HaveCustomButton1)
            self.setButtonText(Button.CustomButton1, tr("&Keep the rows as they are"))
            self.setButtonLayout(
                [
                    Button.HelpButton,
                    Button.Stretch,
                    Button.CustomButton1,
                    Button.FinishButton,
                    Button.CancelButton,
                ]
            )
            self.customButtonClicked.connect(lambda: self._end(Prepared.untouched(source)))
            # It would drop the user's own steps too.
            self.steps_page.edited.connect(
                lambda: self.button(Button.CustomButton1).setEnabled(not self.holds_work)
            )

    @property
    def holds_work(self) -> bool:
        steps = [editor.step for editor in self.steps_page.editors if editor.step is not None]
        return steps != self._first_steps

    def ask_to_close(self, then: Callable[[], object]) -> None:
        def discard() -> None:
            self._end(None)
            then()

        ask(self, tr("Your changes to the steps will be lost."), {tr("Discard"): discard})

    def reject(self) -> None:
        if self.holds_work:
            self.ask_to_close(lambda: None)
        else:
            super().reject()

    def help(self) -> None:
        show_help(self, "prepare")

    def done(self, result: int) -> None:
        if result != Wizard.DialogCode.Accepted:
            self._end(None)
        elif self.steps_page.prepared is not None:
            self._end(self.steps_page.prepared)

    def _end(self, prepared: Prepared | None) -> None:
        super().done(Wizard.DialogCode.Rejected if prepared is None else Wizard.DialogCode.Accepted)
        self._done(prepared)
