"""Read and write Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from engine.core.errors import UserError
from engine.core.limits import MAX_UNPACKED_PROJECT_BYTES, check_limit
from engine.core.progress import Progress
from engine.core.translation import later, tr
from engine.tables.entries import Array
from engine.tables.grid import check_entries, check_size
from engine.tables.time_zones import has_zone, on_local_clock

_BATCH_ENTRIES = 1_000_000


@contextmanager
def damage_reported(name: str) -> Iterator[None]:
    """Turn whatever Arrow raises over a bad file into a UserError."""
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise UserError(tr("{file} is damaged or cut off. Get a new copy of it.", file=name)) from error


def read_parquet(name: str, file: Any, max_rows: int | None, progress: Progress) -> Any:
    """An Arrow table whose text is all of the plain string type."""
    parquet = pq.ParquetFile(file, page_checksum_verification=True, pre_buffer=False)
    about, schema = parquet.metadata, parquet.schema_arrow
    check_size(name, about.num_rows, 0)
    check_entries(name, about.num_rows * len(schema))
    size = sum(about.row_group(index).total_byte_size for index in range(about.num_row_groups))
    check_limit(
        size,
        MAX_UNPACKED_PROJECT_BYTES,
        later(
            "{file} has too many bytes when unpacked ({amount}); the limit is {limit}. "
            "Take a sample of its rows, or remove some columns.",
            file=name,
        ),
    )
    plain = pa.schema([(field.name, _plain(field.type)) for field in schema], schema.metadata)
    for field in plain:
        _check_zone(name, field)
    batches, n_rows = [], 0
    for batch in parquet.iter_batches(_batch_rows(len(schema))):
        progress(n_rows / max(1, about.num_rows))
        batch.validate(full=True)
        columns = [entries.cast(field.type) for entries, field in zip(batch.columns, plain, strict=True)]
        batches.append(pa.record_batch(columns, schema=plain))
        n_rows += len(batch)
        if max_rows is not None and n_rows > max_rows:
            break
    return pa.Table.from_batches(batches, plain)


def _check_zone(name: str, field: Any) -> None:
    if has_zone(field.type):
        try:
            on_local_clock(pa.array([0], field.type))
        except (ValueError, LookupError) as error:
            raise UserError(
                tr("{file} names an unknown time zone: {zone}.", file=name, zone=field.type.tz)
            ) from error


def _plain(arrow_type: Any) -> Any:
    if pa.types.is_dictionary(arrow_type):
        return _plain(arrow_type.value_type)
    if arrow_type in (pa.large_string(), pa.string_view(), pa.null()):
        return pa.string()
    return pa.float32() if arrow_type == pa.float16() else arrow_type


def write_parquet(table: Array, file: Path | IO[bytes], progress: Progress) -> None:
    """Write an Arrow table in batches, with checksums."""
    step = _batch_rows(table.num_columns)
    # Dictionaries and statistics take most of the time, and compression does their job here.
    options = {"use_dictionary": False, "write_statistics": False, "write_page_checksum": True}
    with pq.ParquetWriter(file, table.schema, **options) as writer:
        for start in range(0, len(table), step):
            progress(start / len(table))
            writer.write_table(table.slice(start, step))


def _batch_rows(n_columns: int) -> int:
    return max(2000, _BATCH_ENTRIES // max(1, n_columns))
