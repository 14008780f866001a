"""Runs a command. Only its own module is imported, so that it starts quickly."""

import importlib
from collections.abc import Sequence

from engine.cli.arguments import build_parser, language_from
from engine.cli.console import prepare_streams, show_error
from engine.core.errors import UserError, explanation
from engine.core.translation import use_language


def run(arguments: Sequence[str]) -> int:
    """Do the command, and return its exit status."""
    prepare_streams()
    language, others = language_from(arguments)
    use_language(language or "en")
    options = build_parser().parse_args(others)
    try:
        importlib.import_module(f"engine.cli.{options.command}_command").run(options)
    except (UserError, MemoryError) as error:
        show_error(explanation(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
