"""What survey services put in their exports beside questions and answers."""

import re
from collections.abc import Iterable

# SurveyMonkey writes these under a question that has no parts.
ANSWER_HEADINGS = frozenset({"Response", "Open-Ended Response"})
# As Qualtrics, SurveyMonkey, LimeSurvey and Alchemer name the columns, without case, spaces or signs.
# Any table may have a Status or a StartDate; the first few give the service away.
_TELLING = "responseid|respondentid|collectorid|responsetype|distributionchannel|recordeddate|startlanguage"
# A name may be joined from two header rows, as "Status Response Type" is.
_RECORD = re.compile(
    rf"(?:{_TELLING}|startdate|enddate|status|ipaddress|progress|durationinseconds|finished|userlanguage"
    r"|recipient(?:lastname|firstname|email)|external(?:data)?reference|location(?:latitude|longitude)"
    r"|qrecaptchascore|submitdate|datesubmitted|datestarted|timestarted|datestamp|lastpage|seed|language)+"
)
_LEAST_RECORDS = 3


def record_names(names: Iterable[str], known_export: bool = False) -> frozenset[str]:
    """Of a survey export's columns, those that tell how a response was collected. None for other tables.

    Unless the table is a `known_export`, one of the names must show that it is.
    """
    squashed = {name: re.sub(r"[\W_]", "", name.lower()) for name in names}
    found = frozenset(name for name, letters in squashed.items() if _RECORD.fullmatch(letters))
    is_export = known_export or any(re.search(_TELLING, squashed[name]) for name in found)
    return found if is_export and len(found) >= _LEAST_RECORDS else frozenset()


def is_import_row(row: Iterable[str]) -> bool:
    """Whether it is the row of JSON that Qualtrics puts under its questions."""
    return any(text.startswith('{"ImportId"') for text in row)
