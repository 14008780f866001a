"""The command `shortcut`: SOM Wizard in a Linux desktop's menu, and as the program that opens projects."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from engine.cli.console import show_result
from engine.core.atomic import replacing
from engine.core.errors import UserError, require
from engine.core.paths import RESOURCES
from engine.core.translation import tr

_PROJECT_TYPE = "application/x-somwizard-project"
_MIME_INFO = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_PROJECT_TYPE}">
    <comment>SOM Wizard</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.somw"/>
  </mime-type>
</mime-info>
"""


def run(options: argparse.Namespace) -> None:
    """Write the current user's menu entry and file type, or remove them."""
    require(sys.platform == "linux", tr("This command is for Linux. On Windows, use the installer."))
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    files = {
        data / "applications" / "somwizard.desktop": _desktop_entry(),
        data / "mime" / "packages" / "somwizard.xml": _MIME_INFO,
    }
    for path, text in files.items():
        try:
            if options.remove:
                path.unlink(missing_ok=True)
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(tr("The menu could not be changed: {cause}.", cause=error.strerror)) from error
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8", errors="surrogateescape")
    for tool, folder in (("update-desktop-database", "applications"), ("update-mime-database", "mime")):
        if shutil.which(tool):
            subprocess.run([tool, data / folder], capture_output=True)
    done = tr("SOM Wizard is no longer in the menu.") if options.remove else tr("SOM Wizard is in the menu.")
    show_result(False, {}, [done])


def _desktop_entry() -> str:
    keys = {
        "Type": "Application",
        "Name": "SOM Wizard",
        "Exec": f"{_argument(sys.executable)} {_argument(str(RESOURCES.parent / 'main.py'))} %f",
        "Icon": str(RESOURCES / "icons" / "app.svg"),
        "Categories": "Office;",
        "MimeType": f"{_PROJECT_TYPE};",
        "StartupWMClass": "SOM Wizard",
    }
    lines = (f"{key}={value}".replace("\\", "\\\\") for key, value in keys.items())
    return "\n".join(["[Desktop Entry]", *lines, ""])


def _argument(text: str) -> str:
    """The text quoted for the Exec key, by the Desktop Entry Specification."""
    return '"{}"'.format(re.sub(r'["`$\\]', r"\\\g<0>", text).replace("%", "%%"))
