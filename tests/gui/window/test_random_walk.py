"""A seeded user who presses whatever is on offer, without waiting for anything."""

import random

import pytest
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QMessageBox, QWizard

from gui.views.result_view import TABS
from gui.widgets.fields import Choice, Tick, Whole
from tests.driver import click, settle, turn
from tests.samples import BASKETS, IRISES, customers, saved
from wizards.clustering.run import Run

EAGER = ("Next >", "Run with defaults", "Finish", "Open", "Discard", "Replace")
# These open a chooser or a menu, which waits for the user.
NEVER = ("Help", "Save recipe…", "Save", "Choose maps", "Move cells to", "Browse…", "Open a file…", "Export")


def usable(root, kind):
    return [each for each in root.findChildren(kind) if each.isVisible() and each.isEnabled()]


def press_something(root, rng):
    buttons = {each.text().replace("&", ""): each for each in usable(root, QAbstractButton) if each.text()}
    names = [name for name in buttons if name not in NEVER]
    if names:
        click(buttons[rng.choices(names, [8 if name in EAGER else 1 for name in names])[0]])


def change_something(root, rng):
    if fields := [*usable(root, Choice), *usable(root, Tick), *usable(root, Whole)]:
        field = rng.choice(fields)
        if isinstance(field, Choice):
            field.setCurrentIndex(rng.randrange(min(field.count(), 4)))
        else:
            field.set_value(rng.choice([0, 1, 2, 9]) if isinstance(field, Whole) else not field.value())


def use_results(app, rng):
    results, cells = app.results, len(app.analysis.model.hits)
    actions = [app.action(name) for name in ("Undo", "Redo", "Wizard", "Close")]
    rng.choice(
        [
            lambda: results.open_tab(rng.choice(TABS)),
            lambda: results.selection.select(rng.sample(range(cells), rng.randint(0, cells))),
            lambda: results.selection.hover(rng.randrange(cells)),
            lambda: results.clusters.list.selectAll(),
            lambda: press_something(results.clusters, rng),
            lambda: change_something(results, rng),
            lambda: rng.choices(actions, [4, 3, 2, 1])[0].trigger(),
        ]
    )()


def rest(app, seconds=0.0):
    """A paused run would never end by itself."""
    for run in app.window.findChildren(Run):
        if run.state == "paused":
            run.toggle_pause()
    settle(seconds)


def check_nothing_is_stale(app):
    rest(app, 0.25)
    for wizard in app.dialogs(QWizard):
        if (run := wizard.findChild(Run)) and run.analysis and wizard.currentPage().topic == "run":
            assert run.analysis.recipe.ending_at(None) == wizard.draft.recipe
    if (analysis := app.analysis) is not None:
        shown = app.results.rows.view.rows_model.table
        assert analysis.prepared.source is app.document.loaded.prepared.source
        assert app.results.clusters.list.count() == len(analysis.model.partition)
        assert shown.column("cluster_name").categories.codes.tolist() == analysis.membership.labels.tolist()
        assert len(app.document.findings.typical_rows) == len(analysis.model.partition)


@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk_leaves_no_fault_no_job_and_no_stale_result(app, tmp_path, seed):
    rng, files = random.Random(seed), [IRISES, BASKETS, saved(customers(3000), tmp_path / "customers.csv")]
    for step in range(300):
        dialogs = app.dialogs(QMessageBox) or app.dialogs()
        assert not app.dialogs(QFileDialog)
        if rng.random() < 0.02 or not (dialogs or app.document.title):
            app.window.opening.open_path(rng.choice(files))
        elif dialogs:
            (press_something if rng.random() < 0.7 else change_something)(dialogs[-1], rng)
        elif app.analysis is None:
            app.action("Wizard").trigger()
        else:
            use_results(app, rng)
        if step % 50 == 49:
            check_nothing_is_stale(app)
        rest(app) if rng.random() < 0.4 else turn()
