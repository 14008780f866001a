"""The columns in which a survey tool records the response itself, and not an answer."""

import re
from collections.abc import Sequence

from engine.tables.table import Column, category_key

# As Qualtrics, SurveyMonkey, LimeSurvey and Alchemer name them. Only these tools write the first few.
_TELLING = "responseid|respondentid|collectorid|responsetype|distributionchannel|recordeddate|startlanguage"
_RECORD = re.compile(
    rf"(?:{_TELLING}|startdate|enddate|status|ipaddress|progress|durationinseconds|finished|userlanguage"
    r"|recipient(?:lastname|firstname|email)|external(?:data)?reference|location(?:latitude|longitude)"
    r"|qrecaptchascore|submitdate|datesubmitted|datestarted|timestarted|datestamp|lastpage|seed|language)+"
)
_STATUSES = frozenset({"ip address", "survey preview", "survey test", "imported", "spam", "offline"})
_LEAST_RECORDS = 3


def survey_records(columns: Sequence[Column]) -> set[str]:
    """The names of those columns, if the table is a survey tool's export. Elsewhere Status may matter."""
    # A name may be joined from two header rows, as "Status Response Type" is.
    squashed = {column.name: re.sub(r"[\W_]", "", column.name.lower()) for column in columns}
    records = [column for column in columns if _RECORD.fullmatch(squashed[column.name])]
    is_export = len(records) >= _LEAST_RECORDS and any(
        re.search(_TELLING, squashed[column.name]) or _holds_statuses(column) for column in records
    )
    return {column.name for column in records} if is_export else set()


def _holds_statuses(column: Column) -> bool:
    if column.kind != "category":
        return False
    levels = set(map(category_key, column.categories.levels))
    return levels <= _STATUSES and bool(levels & {"ip address", "survey preview"})
