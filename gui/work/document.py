"""The open work: the table, its analysis, the edits that can be undone, and what follows from them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.clusters.partition import Partition
from engine.clusters.settings import Clustering
from engine.clusters.verdict import Assessment
from engine.core.progress import Progress, part, unwatched
from engine.describe.findings import Findings, findings_of
from engine.describe.names import with_names_kept
from engine.features.roles import ColumnPlan
from engine.output.export import Labelled, clustered_rows
from engine.output.overwriting import FilesInUse, Revision
from engine.pipeline.analysis import Analysis
from engine.pipeline.briefing import Briefing
from engine.pipeline.column_plans import pinned, plan_columns, suggest_plans
from engine.pipeline.model import Model
from engine.pipeline.project import Project
from engine.pipeline.recipe import Recipe
from engine.prepare.offer import GroupOffer, offer_grouping
from engine.prepare.run import Prepared, prepare
from engine.prepare.steps import Step
from engine.tables.table import Table
from gui.work.jobs import Lane


@dataclass(frozen=True)
class Loaded:
    """A table after its preparing steps, with the roles suggested for it.

    `source` is the file or the pasted text, to read it again. `offer` is there if that holds order lines.
    """

    prepared: Prepared
    suggested: tuple[ColumnPlan, ...]
    source: Path | str | None
    offer: GroupOffer | None

    @classmethod
    def of(cls, table: Table | Prepared, source: Path | str | None, progress: Progress) -> "Loaded":
        prepared = Prepared.untouched(table) if isinstance(table, Table) else table
        return cls(prepared, suggest_plans(prepared, progress), source, offer_grouping(prepared.source))

    @property
    def table(self) -> Table:
        return self.prepared.table

    def showing(self, prepared: Prepared, progress: Progress) -> "Loaded":
        """The same source, prepared otherwise."""
        if prepared is self.prepared:
            return self
        return replace(self, prepared=prepared, suggested=suggest_plans(prepared, progress))

    def after(self, steps: Sequence[Step], progress: Progress = unwatched) -> "Loaded":
        """The same source after these steps. Slow, unless they are its own."""
        return self.showing(prepare(self.prepared, steps, part(progress, 0, 0.7)), part(progress, 0.7, 1))

    def pinned(self, recipe: Recipe) -> Recipe:
        loaded = self.after(recipe.prepare)
        return pinned(recipe, loaded.prepared, plan_columns(loaded.table, loaded.suggested, recipe))


class Document(QObject):
    """The open work: a table, and the project of its analyses once there is one.

    `recipe` is what the wizard opens with; an analysis keeps the recipe that it was made by. `labelled`,
    `findings` and `assessment` are None while they are worked out for the analysis in view.

    Signals:
        changed: another table, analysis or set of clusters is in view.
        labelled_changed, findings_changed, assessed: that result has arrived, or was dropped.
        state_changed: what can be saved, undone or exported may have changed.
        edit_progressed(share): the edit under way has done this share of its work.
        failed(message): an edit was refused.
    """

    changed = Signal()
    labelled_changed = Signal()
    findings_changed = Signal()
    assessed = Signal()
    state_changed = Signal()
    edit_progressed = Signal(float)
    failed = Signal(object)  # as a str, an Unexpected message would lose its type

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.loaded: Loaded | None = None
        self.recipe = Recipe()
        self.project: Project | None = None
        self.model: Model | None = None
        self.labelled: Labelled | None = None
        self.findings: Findings | None = None
        self.assessment: Assessment | None = None
        self.path: Path | None = None
        self._revision: Revision | None = None
        self._saved: Project | None = None
        self._editing, self._labelling, self._finding = Lane(self), Lane(self), Lane(self)
        self._editing.busy_changed.connect(self.state_changed)
        self._editing.progressed.connect(self.edit_progressed)

    @property
    def analysis(self) -> Analysis | None:
        return self.project.analysis if self.project else None

    @property
    def unsaved(self) -> bool:
        return self.project is not None and not (self._saved and self.project.saves_like(self._saved))

    @property
    def editing(self) -> bool:
        return self._editing.busy

    @property
    def can_undo(self) -> bool:
        return bool(self.project and self.project.current.past)

    @property
    def can_redo(self) -> bool:
        return bool(self.project and self.project.current.future)

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.loaded.table.name if self.loaded else ""

    @property
    def files(self) -> FilesInUse:
        """The files that no write may destroy unasked."""
        return FilesInUse(self.loaded.prepared.source if self.loaded else None, self.path, self._revision)

    def begin(
        self,
        loaded: Loaded | None,
        recipe: Recipe,
        project: Project | None = None,
        model: Model | None = None,
        path: Path | None = None,
        revision: Revision | None = None,
    ) -> None:
        """Replace everything. A `model` without a project is one that was saved without its rows."""
        self.loaded, self.recipe, self.path, self._saved = loaded, recipe, path, project if path else None
        self._revision = revision
        self._show(project, model)

    def take_over(self, former: "Document") -> None:
        """Go on with another document's work, whether or not it is saved."""
        self.loaded, self.path = former.loaded, former.path
        self._saved, self._revision = former._saved, former._revision
        self._show(former.project, former.model)
        self.recipe = former.recipe

    def take_up(self, loaded: Loaded, recipe: Recipe) -> None:
        """The same source under other steps. The analyses stay."""
        self.loaded, self.recipe = loaded, recipe
        if self.project is None:
            self.changed.emit()

    def mark_saved(self, project: Project, path: Path, revision: Revision | None) -> None:
        self._saved, self.path, self._revision = project, path, revision
        self.state_changed.emit()

    def trained(self, analysis: Analysis) -> None:
        """The project gains an analysis; the earlier ones stay."""
        self._show(self.project.with_new(analysis) if self.project else Project.of(analysis))

    def change_project(self, change: Callable[[Project], Project]) -> None:
        """Show another of its analyses, or name or delete one."""
        if self.project is not None:
            self._show(change(self.project))

    def edit(self, change: Callable[[Partition], Partition]) -> None:
        self._derive(lambda analysis, _: analysis.with_edit(change(analysis.model.partition)))

    def split(self, position: int) -> None:
        def split(analysis: Analysis, progress: Progress) -> Analysis:
            after = analysis.split(position, progress=progress)
            return after.with_edit(with_names_kept(analysis.model.partition, after.model.partition))

        self._derive(split)

    def brief(self, change: Callable[[Briefing], Briefing]) -> None:
        """Change how the analysis is presented. That takes no work, so it is done at once."""
        if (project := self.project) is None or (
            briefing := change(project.analysis.briefing)
        ) == project.analysis.briefing:
            return
        self._show(project.with_changed(project.current.edited(replace(project.analysis, briefing=briefing))))

    def recluster(self, clustering: Clustering) -> None:
        self._derive(lambda analysis, progress: analysis.reclustered(clustering, progress))

    def cancel_edit(self) -> None:
        """Call off the edit under way. The clusters stay as they were."""
        self._editing.cancel()
        self.changed.emit()

    def undo(self) -> None:
        self.change_project(lambda project: project.with_changed(project.current.undone()))

    def redo(self) -> None:
        self.change_project(lambda project: project.with_changed(project.current.redone()))

    def _derive(self, change: Callable[[Analysis, Progress], Analysis]) -> None:
        if (project := self.project) is None:
            return
        self._editing.start(
            partial(change, project.analysis),
            lambda after: self._show(project.with_changed(project.current.edited(after))),
            self.failed.emit,
        )

    def _show(self, project: Project | None, model: Model | None = None) -> None:
        for lane in (self._editing, self._labelling, self._finding):
            lane.cancel()
        former, labelled, findings, assessment = self.analysis, self.labelled, self.findings, self.assessment
        self.project, analysis = project, project.analysis if project else None
        self.model = analysis.model if analysis else model
        self.labelled = self.findings = self.assessment = None
        if analysis is not None:
            if former is None or former.recipe != analysis.recipe:
                self.recipe = analysis.recipe
            alike, partition = former is not None and analysis.clusters_like(former), analysis.model.partition
            if alike and labelled:
                self._labelling.start(lambda _: labelled.renamed(partition), self._labelled, self.failed.emit)
            else:
                self._labelling.start(partial(clustered_rows, analysis), self._labelled, self.failed.emit)
            if alike and findings:
                self.findings, self.assessment = findings, assessment
                self._assess()
            else:
                self._finding.start(partial(findings_of, analysis), self._found, self.failed.emit)
        for signal in (self.changed, self.labelled_changed, self.findings_changed, self.state_changed):
            signal.emit()

    def _labelled(self, labelled: Labelled) -> None:
        self.labelled = labelled
        self.labelled_changed.emit()
        self.state_changed.emit()

    def _found(self, findings: Findings) -> None:
        self.findings = findings
        self.findings_changed.emit()
        self._assess()

    def _assess(self) -> None:
        if self.analysis is not None and self.assessment is None:
            self._finding.start(self.analysis.assessment, self._keep_assessment, self.failed.emit)

    def _keep_assessment(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self.assessed.emit()
