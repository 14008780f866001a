"""The project file: a zip of JSON, plain arrays and Parquet. Nothing in it is ever executed."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from engine.core.atomic import replacing
from engine.core.errors import UserError, require
from engine.core.limits import MAX_UNPACKED_PROJECT_BYTES, check_limit
from engine.core.progress import Progress, part, unwatched
from engine.core.translation import later, tr
from engine.output.format_1 import migrated
from engine.output.stored_analysis import (
    ArrayFolder,
    StoredModel,
    StoredResults,
    load_analysis,
    load_model,
    store_model,
    store_results,
)
from engine.pipeline.analysis import Analysis
from engine.pipeline.anonymous import AnonymousModel, anonymous_model
from engine.pipeline.model import Model
from engine.pipeline.project import KeptAnalysis, Project
from engine.pipeline.recipe import Recipe
from engine.prepare.run import Prepared, prepare
from engine.tables.formats.project_table import load_table, save_table

FORMAT = 2
SUFFIX = ".somw"
_MANIFEST, _TABLE = "project.json", "table.parquet"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    msgspec.DecodeError,
    EOFError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    OverflowError,
)


@dataclass(frozen=True)
class SavedModel:
    """A model and the recipe that made it: all that scoring needs."""

    recipe: Recipe
    model: Model


class _Entry(msgspec.Struct):
    """One analysis. Its arrays are in `folder`, and it has no `results` if it was saved without rows."""

    id: int
    name: str
    folder: str
    model: StoredModel
    results: StoredResults | None


class _Manifest(msgspec.Struct):
    format: int
    current_id: int
    analyses: list[_Entry]

    @property
    def current(self) -> _Entry:
        return {entry.id: entry for entry in self.analyses}[self.current_id]


def is_project(path: Path) -> bool:
    """Whether the file is a project: by its extension or, whatever it was named, by its content."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except (OSError, *_DAMAGE):
        return False


def save_project(project: Project, path: Path, progress: Progress = unwatched) -> None:
    """Write the table and every analysis of it."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        entries: list[_Entry] = []
        for kept in project.analyses:
            progress(0.1 * len(entries) / len(project.analyses))
            analysis, arrays = kept.analysis, ArrayFolder(archive, f"{kept.id}/")
            model = store_model(analysis.recipe, analysis.model, arrays)
            entries.append(_Entry(kept.id, kept.name, arrays.prefix, model, store_results(analysis, arrays)))
        _write_manifest(archive, _Manifest(FORMAT, project.current_id, entries))
        with archive.open(_TABLE, "w", force_zip64=True) as member:
            save_table(project.table, member, part(progress, 0.1, 1))


def save_without_rows(analysis: Analysis, path: Path, progress: Progress = unwatched) -> AnonymousModel:
    """Write the model alone, in the form that gives no row away, and return that form."""
    anonymous = anonymous_model(analysis, progress)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        model = store_model(anonymous.recipe, anonymous.model, ArrayFolder(archive, "1/"))
        _write_manifest(archive, _Manifest(FORMAT, 1, [_Entry(1, "", "1/", model, None)]))
    return anonymous


def open_model(path: Path) -> SavedModel:
    """The model of the analysis that was in view. The rows are not read."""
    with _opened(path) as (archive, manifest):
        return _saved_model(archive, manifest.current)


def open_project(path: Path, progress: Progress = unwatched) -> Project | SavedModel:
    """The whole project or, if it was saved without its rows, its model."""
    with _opened(path) as (archive, manifest):
        if manifest.current.results is None:
            return _saved_model(archive, manifest.current)
        table, analyses = load_table(archive.read(_TABLE), part(progress, 0, 0.9)), []
        prepared = Prepared.untouched(table)
        for entry in manifest.analyses:
            progress(0.9)
            if entry.results is None:
                raise ValueError("results")
            prepared = prepare(prepared, entry.model.recipe.prepare, part(progress, 0.9, 1))
            analysis = load_analysis(prepared, entry.model, entry.results, ArrayFolder(archive, entry.folder))
            analyses.append(KeptAnalysis(entry.id, analysis, entry.name))
        return Project(table, tuple(analyses), manifest.current_id)


def _saved_model(archive: zipfile.ZipFile, entry: _Entry) -> SavedModel:
    return SavedModel(entry.model.recipe, load_model(entry.model, ArrayFolder(archive, entry.folder)))


def _write_manifest(archive: zipfile.ZipFile, manifest: _Manifest) -> None:
    archive.writestr(_MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)), zipfile.ZIP_DEFLATED)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, _Manifest]]:
    """The zip and its manifest in today's format. Damage met inside the block is explained too."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_limit(
                sum(member.file_size for member in archive.infolist()),
                MAX_UNPACKED_PROJECT_BYTES,
                later(
                    "{file} has too many bytes when unpacked ({amount}); the limit is {limit}.",
                    file=path.name,
                ),
            )
            stored = msgspec.json.decode(archive.read(_MANIFEST))
            require(
                stored["format"] <= FORMAT,
                tr(
                    "{file} was saved by a newer SOM Wizard (format {found}; this one reads up to {known}). "
                    "Update SOM Wizard to open it.",
                    file=path.name,
                    found=stored["format"],
                    known=FORMAT,
                ),
            )
            yield archive, msgspec.convert(migrated(stored) if stored["format"] == 1 else stored, _Manifest)
    except (OSError, *_DAMAGE) as error:
        if cause := getattr(error, "strerror", None):
            raise UserError(
                tr("The project {path} cannot be opened: {cause}.", path=path, cause=cause)
            ) from error
        raise UserError(
            tr("{file} is damaged, or is not a SOM Wizard project. Try another copy of it.", file=path.name)
        ) from error
