"""The command line's options, and the recipe that they come to."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from engine.core.translation import LANGUAGES, tr
from engine.features.settings import Split
from engine.pipeline.recipe import Recipe, load_recipe
from engine.tables.reading import Reading

_COMMANDS = ("inspect", "cluster", "score", "shortcut")
_SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "bar": "|",
    "space": " ",
    "spaces": " ",
}

Group = TypeVar("Group", bound=Struct)


def wants_command(arguments: list[str]) -> bool:
    """Whether the arguments name a command. Nothing, or one file, means the window."""
    return len(arguments) > 1 or any(each in _COMMANDS or each.startswith("-") for each in arguments)


def language_from(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    """The language asked for, and the other arguments. It is read first, since the help is worded in it."""
    options, others = _language_parser().parse_known_args(arguments)
    return options.language, others


def _language_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="somwizard", add_help=False, allow_abbrev=False)
    parser.add_argument(
        "--language", choices=LANGUAGES, help=tr("the language of messages, names and reports")
    )
    return parser


def build_parser() -> argparse.ArgumentParser:
    """The parser of every command and option."""
    parser = argparse.ArgumentParser(
        prog="somwizard",
        parents=[_language_parser()],
        usage="somwizard [FILE]\n       somwizard {inspect,cluster,score,shortcut} ...",
        description=tr(
            "Cluster a spreadsheet with a Kohonen map. With no command it opens the window, "
            "on a table or a project if one is given."
        ),
    )
    common = argparse.ArgumentParser(add_help=False, parents=[_language_parser()])
    common.add_argument("--json", action="store_true", help=tr("print one JSON object"))
    reading = common.add_argument_group(tr("reading the table (guessed unless given)"))
    reading.add_argument("--sheet", metavar="NAME")
    reading.add_argument("--header-row", type=_header_row, metavar="N|none", help=tr("counted from 1"))
    reading.add_argument(
        "--separator", type=lambda text: _SEPARATORS.get(text, text), help=tr("a character, tab or space")
    )
    reading.add_argument("--decimal", choices=[".", ","], metavar=".|,")
    reading.add_argument("--encoding", help=tr("such as utf-8 or cp1251"))
    reading.add_argument(
        "--skip-hidden", action="store_const", const=True, help=tr("leave out a workbook's hidden rows")
    )
    reading.add_argument(
        "--recipe", type=Path, metavar="FILE", help=tr("settings saved by the wizard; options override it")
    )

    commands = parser.add_subparsers(dest="command", required=True, prog="somwizard")
    inspect = commands.add_parser("inspect", parents=[common], help=tr("show how a table is read"))
    cluster = commands.add_parser(
        "cluster", parents=[common], help=tr("train a map and write the clustered table")
    )
    score = commands.add_parser("score", parents=[common], help=tr("label new rows with a saved model"))
    shortcut = commands.add_parser("shortcut", help=tr("put SOM Wizard in the desktop's menu, on Linux"))
    shortcut.add_argument("--remove", action="store_true", help=tr("take it out again"))
    score.add_argument("project", type=Path)
    for command in (inspect, cluster, score):
        command.add_argument("table", type=Path)
    for command in (cluster, score):
        command.add_argument(
            "-o", "--output", type=Path, required=True, metavar="OUT", help=tr(".xlsx, .csv or .parquet")
        )
        command.add_argument(
            "--fill-gaps", action="store_true", help=tr("add a filled copy of each input that has gaps")
        )
        command.add_argument(
            "--lines", type=Path, metavar="FILE", help=tr("also write the grouped lines with their clusters")
        )
    for command in (inspect, cluster):
        command.add_argument(
            "--per-customer", action="store_true", help=tr("turn order lines into one row per customer")
        )
        command.add_argument("--target", metavar="COL", help=tr("laid over the map, never trained on"))
        command.add_argument(
            "--info", action="append", default=[], metavar="COL", help=tr("only carried along; repeats")
        )
    score.add_argument(
        "--id", metavar="COL", help=tr("match rows with the project's by this column, and say who moved")
    )
    score.add_argument(
        "--movers", type=Path, metavar="FILE", help=tr("with --id, also write the rows that changed cluster")
    )
    cluster.add_argument("--clusters", type=_cluster_count, metavar="N|auto")
    cluster.add_argument("--map", type=_map_size, metavar="WxH", help=tr("cells along X and Y"))
    cluster.add_argument("--shape", choices=["hex", "rect"])
    cluster.add_argument(
        "--wrap", action="store_true", default=None, help=tr("join the map's opposite edges")
    )
    cluster.add_argument(
        "--test-share", type=float, metavar="F", help=tr("the share of rows held out, such as 0.05")
    )
    cluster.add_argument("--seed", type=int, metavar="N")
    cluster.add_argument("--mode", choices=["batch", "online"])
    cluster.add_argument("--epochs", type=int, metavar="N", help=tr("N passes over every training row"))
    cluster.add_argument("--save", type=Path, metavar="PROJECT", help=tr("also save a project"))
    cluster.add_argument(
        "--without-rows", action="store_true", help=tr("make --save write the model alone, to hand on")
    )
    cluster.add_argument("--report", type=Path, metavar="FILE.html", help=tr("also write a report"))
    cluster.add_argument(
        "--report-rows", action="store_true", help=tr("show three typical rows of each cluster in the report")
    )
    cluster.add_argument("--report-title", default="", metavar="TEXT", help=tr("the report's title"))
    cluster.add_argument(
        "--report-info",
        action="append",
        default=[],
        metavar="COL",
        help=tr("an information column for the report; repeats"),
    )
    cluster.add_argument("--amount", metavar="COL", help=tr("the amount whose share each cluster brings"))
    cluster.add_argument("--pictures", type=Path, metavar="FOLDER", help=tr("also save every picture as PNG"))
    cluster.add_argument(
        "--rules", type=Path, metavar="FILE.sql", help=tr("also write short rules for the clusters, as SQL")
    )
    cluster.add_argument(
        "--cells", type=Path, metavar="FILE", help=tr("also write a table with a row a cell")
    )
    return parser


def reading_from(options: argparse.Namespace, reading: Reading) -> Reading:
    """The reading, with the options laid over it."""
    names = ("sheet", "header_row", "separator", "decimal", "encoding", "skip_hidden")
    return _overridden(reading, **{name: getattr(options, name) for name in names})


def recipe_from(options: argparse.Namespace) -> Recipe:
    """The recipe that was named, or the default one, with the options laid over it."""
    recipe = load_recipe(options.recipe) if options.recipe else Recipe()
    recipe = replace(recipe, reading=reading_from(options, recipe.reading))
    for name in options.info:
        recipe = recipe.with_role(name, "info")
    if options.target is not None:
        recipe = recipe.with_role(options.target, "target")
    if options.command == "inspect":
        return recipe
    # Where a run was ended by hand says nothing about one that trains otherwise.
    changes = (options.epochs, options.mode, options.map, options.shape, options.wrap)
    if any(change is not None for change in changes):
        recipe = recipe.ending_at(None)
    width, height = options.map or (None, None)
    if options.clusters is not None:
        count = None if options.clusters == "auto" else options.clusters
        recipe = replace(recipe, clustering=replace(recipe.clustering, count=count))
    return _overridden(
        recipe,
        seed=options.seed,
        split=None if options.test_share is None else Split(options.test_share, None, recipe.split.method),
        map=_overridden(recipe.map, width=width, height=height, shape=options.shape, wrap=options.wrap),
        stop=_overridden(recipe.stop, epochs=options.epochs),
        training=_overridden(recipe.training, mode=options.mode),
    )


def _overridden(settings: Group, **changes: Any) -> Group:
    return replace(settings, **{name: value for name, value in changes.items() if value is not None})


def _number_or(word: str, text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(
            tr("give a whole number or {word}, not “{text}”", word=word, text=text)
        )
    return int(text)


def _header_row(text: str) -> int | Literal["none"]:
    return "none" if text.lower() == "none" else _number_or("none", text)


def _cluster_count(text: str) -> int | Literal["auto"]:
    return "auto" if text.lower() == "auto" else _number_or("auto", text)


def _map_size(text: str) -> tuple[int, int]:
    if not (sides := re.fullmatch(r"(\d+)\s*[xX×хХ]\s*(\d+)", text)):
        raise argparse.ArgumentTypeError(tr("give the size as in 16x12, not “{text}”", text=text))
    return int(sides[1]), int(sides[2])
