"""A project: a table and any number of analyses of it, each with its own undo."""

from dataclasses import dataclass, replace

from engine.pipeline.analysis import Analysis
from engine.tables.table import Table

_UNDO_STEPS = 50


@dataclass(frozen=True, eq=False)
class KeptAnalysis:
    """One of a project's analyses. `name` is the user's, if any; `past` and `future` serve undo."""

    id: int
    analysis: Analysis
    name: str = ""
    past: tuple[Analysis, ...] = ()
    future: tuple[Analysis, ...] = ()

    def edited(self, analysis: Analysis) -> "KeptAnalysis":
        return replace(self, analysis=analysis, past=(*self.past, self.analysis)[-_UNDO_STEPS:], future=())

    def undone(self) -> "KeptAnalysis":
        if not self.past:
            return self
        return replace(
            self, analysis=self.past[-1], past=self.past[:-1], future=(*self.future, self.analysis)
        )

    def redone(self) -> "KeptAnalysis":
        if not self.future:
            return self
        return replace(
            self, analysis=self.future[-1], past=(*self.past, self.analysis), future=self.future[:-1]
        )


@dataclass(frozen=True, eq=False)
class Project:
    """The source table, at least one analysis of it, and the identity of the one in view."""

    table: Table
    analyses: tuple[KeptAnalysis, ...]
    current_id: int

    @classmethod
    def of(cls, analysis: Analysis) -> "Project":
        """A project of this one analysis."""
        return cls(analysis.prepared.source, (KeptAnalysis(1, analysis),), 1)

    @property
    def current(self) -> KeptAnalysis:
        return self.kept(self.current_id)

    @property
    def analysis(self) -> Analysis:
        """The analysis in view."""
        return self.current.analysis

    def kept(self, identity: int) -> KeptAnalysis:
        return {kept.id: kept for kept in self.analyses}[identity]

    def with_new(self, analysis: Analysis) -> "Project":
        """With one more analysis, which comes into view."""
        identity = max(kept.id for kept in self.analyses) + 1
        return Project(self.table, (*self.analyses, KeptAnalysis(identity, analysis)), identity)

    def with_changed(self, changed: KeptAnalysis) -> "Project":
        """With this in place of the analysis of the same identity."""
        return replace(
            self, analyses=tuple(changed if kept.id == changed.id else kept for kept in self.analyses)
        )

    def showing(self, identity: int) -> "Project":
        return replace(self, current_id=self.kept(identity).id)

    def without(self, identity: int) -> "Project":
        """Another analysis must be left. If the one in view goes, the newest takes its place."""
        left = tuple(kept for kept in self.analyses if kept.id != identity)
        return Project(self.table, left, left[-1].id if identity == self.current_id else self.current_id)

    def saves_like(self, other: "Project") -> bool:
        """Whether the two hold the same analyses under the same names, whichever is in view."""
        return len(self.analyses) == len(other.analyses) and all(
            ours.analysis is theirs.analysis and ours.name == theirs.name
            for ours, theirs in zip(self.analyses, other.analyses, strict=True)
        )
