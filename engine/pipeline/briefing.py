"""What the user chose about how an analysis is presented. It changes no result."""

import msgspec


class Briefing(msgspec.Struct, frozen=True, omit_defaults=True):
    """`amount` names the columns whose sum the clusters share out: None for the suggested ones, or empty.

    The rest is for the report: its `title`, the user's `notes`, and the `information` columns that it shows.
    """

    amount: tuple[str, ...] | None = None
    title: str = ""
    notes: str = ""
    information: tuple[str, ...] = ()
