"""`search_path.py add|remove FOLDER` edits the user's PATH. NSIS itself would cut a long one short."""

import sys
import winreg
from contextlib import suppress

verb, folder = sys.argv[1:]
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    path, kind = "", winreg.REG_EXPAND_SZ
    with suppress(FileNotFoundError):
        path, kind = winreg.QueryValueEx(key, "Path")
    folders = [entry for entry in path.split(";") if entry.lower() != folder.lower()] if path else []
    if verb == "add":
        folders.append(folder)
    winreg.SetValueEx(key, "Path", 0, kind, ";".join(folders))
