"""Moments that carry a time zone, as Parquet files hold them.

Arrow's own calls need a database of zones that Windows may lack. pandas brings one.
"""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Python's calendar ends with the years 1 and 9999, which databases write for "never". These are just inside.
_FIRST_SECOND, _LAST_SECOND = np.array(["0001-01-03", "9999-12-29"], "datetime64[s]").astype(np.int64)


def has_zone(arrow_type: Any) -> bool:
    """Whether the type is a timestamp with a time zone."""
    return bool(getattr(arrow_type, "tz", None))


def on_local_clock(moments: Any) -> Any:
    """The timestamps as a clock in their zone shows them. An array without a zone comes back as it is."""
    return _shifted(moments, _offsets(moments)) if has_zone(moments.type) else moments


def with_offset_text(moments: Any) -> Any:
    """Timestamps with a zone as text, such as 2024-07-01 12:00:00+0200."""
    offsets = _offsets(moments)
    distinct, places = np.unique(offsets, return_inverse=True)
    endings = ["Z" if moments.type.tz == "UTC" else _offset_text(seconds) for seconds in distinct]
    local = _shifted(moments, offsets).cast(pa.string())
    return pc.binary_join_element_wise(local, pa.array(endings, pa.string()).take(places), "")


def _offsets(moments: Any) -> Any:
    """How many seconds each moment's local clock is ahead of UTC."""
    zone = moments.type.tz
    seconds = moments.cast(pa.timestamp("s", zone), safe=False).cast(pa.int64()).fill_null(0).to_numpy()
    seconds = seconds.clip(_FIRST_SECOND, _LAST_SECOND)
    local = pa.array(seconds, pa.timestamp("s", zone)).to_pandas().dt.tz_localize(None)
    return local.to_numpy("datetime64[s]").astype(np.int64) - seconds


def _shifted(moments: Any, offsets: Any) -> Any:
    return pc.add(moments.cast(pa.timestamp(moments.type.unit)), pa.array(offsets, pa.duration("s")))


def _offset_text(seconds: int) -> str:
    hours, minutes = divmod(abs(seconds) // 60, 60)
    return f"{'-' if seconds < 0 else '+'}{hours:02}{minutes:02}"
