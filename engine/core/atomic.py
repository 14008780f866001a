"""Write a file so that a failure leaves the old one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.core.errors import UserError, require


def check_place(path: Path) -> None:
    """Refuse before any slow work a place that cannot be written to."""
    # Unlike Path.is_dir, os.path does not raise for a name that is too long.
    require(os.path.isdir(path.parent), f"The folder {path.parent} does not exist.")  # noqa: PTH112
    require(os.access(path.parent, os.W_OK), f"The folder {path.parent} is read-only. Choose another one.")
    require(not os.path.isdir(path), f"{path} is a folder. Give the name of a file.")  # noqa: PTH112


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which takes its place only if the block succeeds."""
    target = Path(os.path.realpath(path))  # a link stays a link
    temporary = target.with_name(f".{secrets.token_hex(6)}.part{path.suffix}")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError  # a rename would get round the file's read-only mark
        temporary.touch(exist_ok=False)
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            with suppress(OSError):  # some network drives have no permissions
                shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise UserError(f"{path.name} could not be written: {_cause(error, target)}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _cause(error: OSError, target: Path) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full. Free some space or choose another folder."
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        if target.exists():
            return (
                "it is read-only or open in another program, such as Excel. Close it or choose another name."
            )
        return f"the folder {target.parent} is read-only. Choose another folder."
    if isinstance(error, FileNotFoundError):
        return f"the folder {target.parent} does not exist."
    return f"{error.strerror or error}. Choose another name or folder."
