"""A page of the import wizard. It follows the loader, and shows why a reading failed."""

from wizards.importing.loader import Loader
from wizards.page import Page


class ReadingPage(Page):
    """A page that is filled again whenever the loader changes."""

    def __init__(self, loader: Loader, name: str, purpose: str) -> None:
        super().__init__(name, purpose)
        self.loader = loader
        # Open works from any page.
        self.setFinalPage(True)
        loader.changed.connect(self._follow)

    def show_reading(self) -> None:
        """Fill the page from the loader."""

    def _follow(self) -> None:
        with self.filling():
            self.show_reading()
        self.show_problem(self.loader.problem)
