"""Write a file so that a failure leaves the old one whole."""

import errno
import os
import secrets
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.core.errors import UserError, require
from engine.core.translation import tr

_OWNER_ONLY = 0o600
# Seconds between tries at a file that is in use. Only Windows refuses to rename or delete one.
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5, 1.0) if os.name == "nt" else ()


def check_place(path: Path) -> None:
    """Refuse before any slow work a place that cannot be written to."""
    folder = path.parent
    # Unlike Path.is_dir, os.path does not raise for a name that is too long.
    require(os.path.isdir(folder), tr("The folder {folder} does not exist.", folder=folder))  # noqa: PTH112
    require(
        os.access(folder, os.W_OK), tr("The folder {folder} is read-only. Choose another one.", folder=folder)
    )
    require(not os.path.isdir(path), tr("{path} is a folder. Give the name of a file.", path=path))  # noqa: PTH112


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which takes its place only if the block succeeds."""
    target = Path(os.path.realpath(path))  # a link stays a link
    temporary = target.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    try:
        _create_like(temporary, target)
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        _once_free(lambda: temporary.replace(target))
    except OSError as error:
        raise UserError(_failure(error, path.name, target)) from error
    finally:
        with suppress(OSError):
            _once_free(temporary.unlink)


def _once_free(action: Callable[[], object]) -> object:
    """A virus scanner, a sync client or a child process that is ending holds a new file for a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def _create_like(temporary: Path, target: Path) -> None:
    """An empty file that nobody can read who could not read the target."""
    if not target.exists():
        temporary.touch(exist_ok=False)
        return
    if not os.access(target, os.W_OK):
        raise PermissionError  # a rename would get round the file's read-only mark
    temporary.touch(_OWNER_ONLY, exist_ok=False)
    former = target.stat()
    with suppress(OSError):  # some network drives have no permissions
        if temporary.stat().st_gid != former.st_gid:
            os.chown(temporary, -1, former.st_gid)
        temporary.chmod(stat.S_IMODE(former.st_mode))


def _failure(error: OSError, file: str, target: Path) -> str:
    refused = isinstance(error, PermissionError) or error.errno == errno.EROFS
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return tr(
            "{file} could not be written: the disk is full. Free some space or choose another folder.",
            file=file,
        )
    if refused and target.exists():
        return tr(
            "{file} could not be written: it is read-only or open in another program, such as Excel. "
            "Close it or choose another name.",
            file=file,
        )
    if refused:
        return tr(
            "{file} could not be written: the folder {folder} is read-only. Choose another folder.",
            file=file,
            folder=target.parent,
        )
    if isinstance(error, FileNotFoundError):
        return tr(
            "{file} could not be written: the folder {folder} does not exist.",
            file=file,
            folder=target.parent,
        )
    return tr(
        "{file} could not be written: {cause}. Choose another name or folder.",
        file=file,
        cause=error.strerror or error,
    )
