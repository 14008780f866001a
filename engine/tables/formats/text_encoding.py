"""Ask chardet for a text file's encoding."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

from engine.core.errors import UserError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp866")
_BLOCK = 1 << 17


def guess_encoding(path: Path, max_blocks: int | None, tick: Callable[[], None]) -> str:
    import chardet

    # chardet judges by the start of what it is given, and plain lines tell it nothing.
    lines = b""
    with path.open("rb") as file:
        for block in islice(iter(lambda: file.read(_BLOCK), b""), max_blocks):
            tick()
            if not _is_plain(block):
                block += file.readline(_BLOCK)
                lines += b"".join(line for line in block.splitlines(keepends=True) if not _is_plain(line))
            if len(lines) > _BLOCK:
                break
    found = chardet.detect(lines, include_encodings=_ENCODINGS + _CODE_PAGES, compat_names=False)
    if found["encoding"] is None:
        raise UserError(
            f"{path.name} is not a table: it holds neither text nor a workbook "
            f"({found['mime_type']}). If it is text, choose its encoding."
        )
    return found["encoding"]


def _is_plain(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data
