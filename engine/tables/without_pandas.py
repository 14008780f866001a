"""Keep Arrow from importing pandas.

Arrow imports it on first use, only to ask whether its input is a pandas object, and that takes as long as
reading a million rows. If the import fails, Arrow asks no more until it is told to make a data frame.
"""

import sys

import pyarrow as pa


class _Refusal:
    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def start_arrow() -> None:
    refusal = _Refusal()
    sys.meta_path.insert(0, refusal)
    try:
        pa.array([])
    finally:
        sys.meta_path.remove(refusal)
