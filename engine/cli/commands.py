"""Runs a command. Only its own module is imported, so that it starts quickly."""

import importlib
import io
import sys
from collections.abc import Sequence

from engine.cli.arguments import build_parser
from engine.core.errors import OUT_OF_MEMORY, UserError


def run(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = build_parser().parse_args(arguments)
    try:
        importlib.import_module(f"engine.cli.{options.command}_command").run(options)
    except (UserError, MemoryError) as error:
        print(f"somwizard: {OUT_OF_MEMORY if isinstance(error, MemoryError) else error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
