"""Runs a command. Only its own module is imported, so that it starts quickly."""

import importlib
from collections.abc import Sequence

from engine.cli.arguments import build_parser
from engine.cli.console import prepare_streams, show_error
from engine.core.errors import UserError, explanation


def run(arguments: Sequence[str]) -> int:
    """Do the command, and return its exit status."""
    prepare_streams()
    options = build_parser().parse_args(arguments)
    try:
        importlib.import_module(f"engine.cli.{options.command}_command").run(options)
    except (UserError, MemoryError) as error:
        show_error(explanation(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
