"""A picture as a recipe for drawing it, so that the window, a saved file and the report show the same."""

import gc
import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from engine.core.arrays import Floats
from engine.core.atomic import replacing
from engine.core.errors import require
from engine.core.formatting import shortened
from engine.core.translation import tr
from engine.output.pictures.fonts import families_for
from engine.output.pictures.ink import LIGHT, Ink

DPI = 96
FORMATS = ("png", "svg", "pdf")
MARGIN, TITLE_HEIGHT = 10, 24
_SAVED_DPI = 300
# A larger picture gets fewer dots to the inch, which bounds its memory.
_MOST_SAVED_PIXELS = 40e6
_TEXT_SIZE, _TITLE_SIZE = 8.5, 9.5
# Small text comes out this much wider on screen than its outlines are.
_HINTING = 1.05

# matplotlib's settings and font caches are shared by all threads.
_one_at_a_time = threading.Lock()
warnings.filterwarnings("ignore", "Glyph .* missing from font")


# Draws on the figure. A picture of cells returns where each lies, in its first axes' data coordinates.
Picture = Callable[[Figure, Ink], Floats | None]


@dataclass(frozen=True)
class Rendering:
    """A picture as pixels, with the places of its cells.

    `pixels` are RGBA. `cells` are in logical pixels from the top left, and `unit` is one cell's width.
    """

    pixels: np.ndarray
    cells: Floats | None
    unit: float


@contextmanager
def _drawn(
    picture: Picture, size: tuple[int, int], ink: Ink, scale: float = 1
) -> Iterator[tuple[Figure, Floats | None]]:
    style = {
        # Column names hold dollar signs, which must not start a formula.
        "text.parse_math": False,
        "font.size": _TEXT_SIZE,
        "text.color": ink.text,
        "axes.facecolor": "none",
        "axes.edgecolor": ink.faint,
        "axes.labelcolor": ink.text,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.formatter.useoffset": False,
        "xtick.color": ink.faint,
        "ytick.color": ink.faint,
        "svg.hashsalt": "somwizard",
    }
    with _one_at_a_time, matplotlib.rc_context(style):  # type: ignore[arg-type]
        # A figure is a web of cycles. Left to pile up, they take one long collection that stalls the window.
        gc.collect(1)
        figure = Figure((size[0] / DPI, size[1] / DPI), DPI * scale, facecolor=ink.paper)
        cells = picture(figure, ink)
        for text in figure.findobj(Text):
            if not text.get_text().isascii():
                text.set_fontfamily(families_for(text.get_text()))
        yield figure, cells


def render(picture: Picture, size: tuple[int, int], ink: Ink, scale: float = 1) -> Rendering:
    """Draw a picture for the screen, at `scale` device pixels to a logical one."""
    with _drawn(picture, size, ink, scale) as (figure, cells):
        canvas = FigureCanvasAgg(figure)
        canvas.draw()  # type: ignore[no-untyped-call]
        pixels = np.array(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
        if cells is None:
            return Rendering(pixels, None, 0)
        to_pixels = figure.axes[0].transData.transform
        places = to_pixels(cells) / scale
        places[:, 1] = len(pixels) / scale - places[:, 1]
        return Rendering(pixels, places, float(to_pixels((1, 0))[0] - to_pixels((0, 0))[0]) / scale)


def encode(
    picture: Picture, size: tuple[int, int], file_format: str, dpi: int = _SAVED_DPI, ink: Ink = LIGHT
) -> bytes:
    """The picture as a file's bytes."""
    dpi = min(dpi, int(DPI * (_MOST_SAVED_PIXELS / (size[0] * size[1])) ** 0.5))
    with _drawn(picture, size, ink) as (figure, _):
        buffer = io.BytesIO()
        unsigned = {"Software": None} if file_format == "png" else None
        figure.savefig(buffer, format=file_format, dpi=dpi, metadata=unsigned)
        return buffer.getvalue()


def save_picture(picture: Picture, size: tuple[int, int], path: Path, ink: Ink = LIGHT) -> None:
    """Write the picture in the format that the extension names."""
    file_format = path.suffix.lower().removeprefix(".")
    require(
        file_format in FORMATS,
        tr("A picture cannot be saved as {file}. End the name in .png, .svg or .pdf.", file=path.name),
    )
    with replacing(path) as draft:
        draft.write_bytes(encode(picture, size, file_format, ink=ink))


def pixel_size(figure: Figure) -> tuple[float, float]:
    """The figure's width and height in logical pixels."""
    return figure.get_figwidth() * DPI, figure.get_figheight() * DPI


@lru_cache(maxsize=20_000)
def text_width(text: str, size: float = _TEXT_SIZE, weight: str = "normal") -> float:
    """The most that a line of text takes, in logical pixels."""
    font = FontProperties(family=families_for(text), size=size, weight=weight)
    return float(
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] * DPI / 72 * _HINTING
    )


def fitted(text: str, pixels: float, size: float = _TEXT_SIZE, weight: str = "normal") -> str:
    """The text, shortened to fit. Letters differ too much in width to be counted instead."""
    length = min(len(text), int(pixels / 3))
    while True:
        short = shortened(text, max(length, 4))
        width = text_width(short, size, weight)
        if width <= pixels or length <= 4:
            return short
        length = min(length - 1, int(length * pixels / width))


def draw_title(figure: Figure, title: str, caption: str = "") -> None:
    """Write a title at the top left, shortened to fit, and a caption at the right if there is room."""
    width, height = pixel_size(figure)
    text, baseline = fitted(title, width - 2 * MARGIN, _TITLE_SIZE, "bold"), 1 - 17 / height
    figure.text(MARGIN / width, baseline, text, size=_TITLE_SIZE, weight="bold")
    room = width - 3 * MARGIN - text_width(text, _TITLE_SIZE, "bold")
    # The first parts go first: the last one says how much is left out.
    while caption and text_width(caption, 8) > room:
        caption = caption.partition(" · ")[2]
    if caption:
        colour = matplotlib.rcParams["axes.edgecolor"]
        figure.text(1 - MARGIN / width, baseline, caption, size=8, ha="right", color=colour)


def box(
    figure: Figure, left: float, top: float, right: float, bottom: float
) -> tuple[float, float, float, float]:
    """The place for axes that leaves these margins, in logical pixels."""
    width, height = pixel_size(figure)
    return (
        left / width,
        bottom / height,
        max(width - left - right, 1) / width,
        max(height - top - bottom, 1) / height,
    )
