"""SOM Wizard's entry point: runs a command, or opens the window."""

import atexit
import gc
import sys
from pathlib import Path

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_garbage_seldom() -> None:
    """The libraries make many objects that are never garbage. Scanning them slows the start and the exit."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def main() -> int:
    """Run the program, and return its exit status."""
    # Installed, the packages lie beside this file and not on the path.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    collect_garbage_seldom()
    from engine.cli.arguments import language_from, wants_command

    language, arguments = language_from(sys.argv[1:])
    if wants_command(arguments):
        from engine.cli.commands import run

        return run(sys.argv[1:])

    from gui.window.system_check import why_no_window

    if problem := why_no_window():
        print(problem, file=sys.stderr)
        return 2

    from gui.window.application import run_window
    from wizards.launcher import QtWizards

    return run_window(QtWizards(), Path(arguments[0]) if arguments else None, language)


if __name__ == "__main__":
    sys.exit(main())
