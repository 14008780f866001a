"""`pictures.py FOLDER` makes the program's icon and the installer's side picture from FOLDER/app.png."""

import sys
from pathlib import Path

from PIL import Image

_SIDE_SIZE = (328, 628)  # twice what NSIS shows, for fine screens

folder = Path(sys.argv[1])
logo = Image.open(folder / "app.png")
logo.save(folder / "app.ico")
side = Image.new("RGB", _SIDE_SIZE, "#f3f5f8")
margin = (side.width - logo.width) // 2
side.paste(logo, (margin, margin), logo)
side.save(folder / "side.bmp")
