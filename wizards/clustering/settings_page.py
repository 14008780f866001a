"""A page that edits one part of the recipe."""

from engine.pipeline.recipe import Recipe
from wizards.clustering.draft import Draft
from wizards.page import Page


class SettingsPage(Page):
    """Fills its fields from the draft, and puts each change back.

    A subclass gives `fill`, `edited` and `show_effects`, and has its fields call `apply`.
    """

    def __init__(self, draft: Draft, name: str, purpose: str) -> None:
        super().__init__(name, purpose)
        self.draft = draft
        self._refused = False
        draft.laid_out.connect(self._follow_layout)

    def fill(self, recipe: Recipe) -> None:
        """Put the recipe's values in the fields."""

    def edited(self, recipe: Recipe) -> Recipe:
        """The recipe with the fields' values."""
        return recipe

    def show_effects(self) -> None:
        """Show what the settings come to, and raise UserError where they do not suit the table."""

    def enter(self) -> None:
        # A value that the recipe refused lives only in its field, and Back must not lose it.
        if self._refused:
            self.apply()
            return
        with self.filling():
            self.fill(self.draft.recipe)
        self._follow_layout()

    def apply(self) -> None:
        with self.explaining(), self.filling():
            self._refused = True
            self.draft.update(self.edited(self.draft.recipe))
            self._refused = False
            self.show_effects()

    def _follow_layout(self) -> None:
        if not self._refused and self.wizard().currentPage() is self:
            with self.explaining(), self.filling():
                self.show_effects()
