"""What the survey services Qualtrics and SurveyMonkey put in their exports beside questions and answers."""

from collections.abc import Iterable

# SurveyMonkey writes these under a question that has no parts.
ANSWER_HEADINGS = frozenset({"Response", "Open-Ended Response"})
# fmt: off
_BOOKKEEPING = frozenset({
    "StartDate", "EndDate", "Status", "IPAddress", "Progress", "Duration (in seconds)", "Finished",
    "RecordedDate", "ResponseId", "RecipientLastName", "RecipientFirstName", "RecipientEmail",
    "ExternalReference", "LocationLatitude", "LocationLongitude", "DistributionChannel", "UserLanguage",
    "Respondent ID", "Collector ID", "IP Address",
})
# fmt: on
# Any table may have a Status or a StartDate; these give the service away.
_TELLTALES = frozenset({"Duration (in seconds)", "ResponseId", "RecordedDate", "Collector ID"})


def bookkeeping_names(names: Iterable[str]) -> frozenset[str]:
    """Of a survey export's columns, those that tell how a response was collected. None for other tables."""
    found = _BOOKKEEPING.intersection(names)
    return found if len(found) >= 2 and found & _TELLTALES else frozenset()


def is_import_row(row: Iterable[str]) -> bool:
    """Whether it is the row of JSON that Qualtrics puts under its questions."""
    return any(text.startswith('{"ImportId"') for text in row)
