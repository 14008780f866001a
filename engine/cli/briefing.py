"""The options that say how an analysis is presented."""

import argparse

from engine.core.errors import require
from engine.core.translation import tr
from engine.describe.briefing.amounts import find_amounts
from engine.describe.findings import profiles_with_roles
from engine.features.roles import find_name
from engine.pipeline.analysis import Analysis
from engine.pipeline.briefing import Briefing


def briefing_from(options: argparse.Namespace, analysis: Analysis) -> Briefing:
    """The briefing that the options ask for, once the columns that they name are found fit."""
    roles, file = {plan.name: plan.role for plan in analysis.plans}, analysis.table.name
    information = tuple(find_name(name, list(roles), file) for name in options.report_info)
    for name in information:
        require(
            roles[name] == "info", tr("“{name}” is not an information column. Add --info for it.", name=name)
        )
    amount = None
    if options.amount is not None:
        amount = (find_name(options.amount, list(roles), file),)
        offered = find_amounts([profile for _, profile in profiles_with_roles(analysis, analysis.membership)])
        require(
            any(found.columns == amount for found in offered),
            tr(
                "“{name}” cannot be the amount. Choose a column of numbers that add up to more than 0.",
                name=amount[0],
            ),
        )
    return Briefing(amount=amount, title=options.report_title, information=information)
