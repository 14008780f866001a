"""Ask chardet for a text file's encoding."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

from engine.core.errors import UserError
from engine.core.paths import shown_name
from engine.core.translation import tr

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Thai (cp874) is not among them, since chardet takes Russian capitals for it.
_WINDOWS = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258")
_EAST_ASIAN = ("cp932", "gb18030", "cp949", "big5hkscs")
_ENCODINGS = (*UNICODE, *_WINDOWS, *_EAST_ASIAN, "cp866")
_BLOCK = 1 << 17


def guess_encoding(path: Path, max_blocks: int | None, tick: Callable[[], None]) -> str:
    """chardet's answer, as the name of a Python codec."""
    import chardet

    # chardet judges by the start of its input, whatever max_bytes is, and ASCII lines tell it nothing.
    lines = b""
    with path.open("rb") as file:
        for block in islice(iter(lambda: file.read(_BLOCK), b""), max_blocks):
            tick()
            if not _is_plain(block):
                block += file.readline(_BLOCK)
                lines += b"".join(line for line in block.splitlines(keepends=True) if not _is_plain(line))
            if len(lines) > _BLOCK:
                break
    encoding = chardet.detect(lines, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise UserError(
            tr(
                "{file} is not a table: it holds neither text nor a workbook. If it is text, choose "
                "its encoding.",
                file=shown_name(path),
            )
        )
    return encoding


def _is_plain(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data
