"""What each kind of network calls its units, and what a small one did with a row that it was shown."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain, islice

import numpy as np

from engine.clusters.partition import palette
from engine.competitive.lesson import Lesson, Step
from engine.core.arrays import Floats
from engine.core.formatting import count_text, exact_text, listed, number_text, shortened
from engine.core.translation import tr, tr_n
from engine.describe.blocks import Block, Entry, Grid, Heading, Paragraph
from engine.pipeline.networks import NetworkKind

_LISTED_ROUNDS = 25
_LONGEST_NAME = 20
_DUST = 5e-7


def units_text(kind: NetworkKind, count: int) -> str:
    """The label "300 cells", "4 neurons" or "3 patterns"."""
    if kind.has_lattice:
        return tr_n("{n} cell", "{n} cells", count)
    if kind.has_patterns:
        return tr_n("{n} pattern", "{n} patterns", count)
    return tr_n("{n} neuron", "{n} neurons", count)


def unit_title(kind: NetworkKind, number: int) -> str:
    """The label "Cell 12", "Neuron 2" or "Pattern 0"."""
    if kind.has_lattice:
        return tr("Cell {number}", number=number)
    if kind.has_patterns:
        return tr("Pattern {number}", number=number)
    return tr("Neuron {number}", number=number)


def lesson_number(value: float) -> str:
    """A lesson's value, with the digits that working by hand needs and none of the arithmetic's dust."""
    return number_text(0 if abs(value) < _DUST else float(value), 4)


def neuron_names(lesson: Lesson) -> list[str]:
    """The names of a lesson's neurons, short enough to head a column."""
    return [shortened(name, _LONGEST_NAME) for name in lesson.neurons.names]


def neuron_colours(lesson: Lesson) -> list[str]:
    """A colour for each of a lesson's neurons."""
    spare = (colour for colour in palette() if colour not in lesson.colours)
    return list(islice(chain(lesson.colours, spare), len(lesson.neurons.names)))


def step_blocks(step: Step) -> Iterator[Block]:
    """The row, the neurons' outputs, their contest and what the winner learnt."""
    lesson, names = step.before, neuron_names(step.before)
    row = lesson.rows.names[step.position]
    if step.winner < 0:
        yield Heading(tr("Row {row} has no winner", row=row))
    else:
        title = tr("Row {row} goes to {neuron}", row=row, neuron=names[step.winner])
        yield Heading(title, neuron_colours(lesson)[step.winner])
    yield from _contest(step) if lesson.kind.has_contest else _distances(step)
    if step.after is not lesson and step.winner >= 0:
        yield from _learning(step)


def _distances(step: Step) -> Iterator[Block]:
    names = neuron_names(step.before)
    yield Paragraph(tr("The nearest neuron wins."), "faint")
    lines = [_line(tr("Distance"), step.outputs)]
    if (wins := step.after.wins) is not None and step.after is not step.before:
        lines.append(_line(tr("Wins before"), wins - (np.arange(len(wins)) == step.winner)))
    yield _grid(names, lines)
    if resting := [name for name, sat_out in zip(names, step.sat_out, strict=True) if sat_out]:
        yield Paragraph(
            tr_n(
                "{neurons} sits out, having more than an equal share of the wins.",
                "{neurons} sit out, having more than an equal share of the wins.",
                len(resting),
                neurons=listed(resting),
            )
        )


def _contest(step: Step) -> Iterator[Block]:
    from engine.competitive.maxnet import inhibition  # it loads numba

    lesson, lines = step.before, [_line(tr("Output"), step.outputs)]
    if lesson.kind.has_patterns:
        outputs = tr(
            "A neuron's weights are half its pattern, and its threshold is half the row's count of answers. "
            "So its output is minus the number of answers that differ."
        )
        lines.append(_line(tr("Plus {inputs}", inputs=count_text(len(lesson.inputs))), step.rounds[0]))
    else:
        outputs = tr("A neuron's output is its weights times the row.")
    contest = tr(
        "In a round, each loses {share} of the others' outputs, and stops at 0.",
        share=Fraction(inhibition(len(step.outputs))).limit_denominator(),
    )
    yield Paragraph(f"{outputs} {contest}", "faint")
    last = len(step.rounds) - 1
    for number in range(1, last + 1):
        if number < _LISTED_ROUNDS or number == last:
            lines.append(_line(tr("Round {number}", number=count_text(number)), step.rounds[number]))
        elif number == _LISTED_ROUNDS:
            lines.append([Entry("…")] * (1 + len(step.outputs)))
    yield _grid(neuron_names(lesson), lines)
    if step.winner < 0 and not step.rounds[-1].any():
        yield Paragraph(tr("No neuron has an output above 0."))
    elif step.winner < 0:
        yield Paragraph(tr("The leaders are equal, so further rounds would only fade them together."))


def _learning(step: Step) -> Iterator[Block]:
    lesson, row = step.before, step.before.rows.values[step.position]
    neuron, rate = neuron_names(lesson)[step.winner], exact_text(lesson.rate)
    yield Heading(tr("{neuron} learns", neuron=neuron))
    if lesson.kind.has_contest:
        rule = tr(
            "Its weights move by {rate} × (row / {ones} − weights), where {ones} is the row's count of ones, "
            "and are then scaled to sum to 1.",
            rate=rate,
            ones=count_text(int(np.nansum(row))),
        )
    else:
        rule = tr("Its weights move by {rate} × (row − weights).", rate=rate)
    yield Paragraph(rule, "faint")
    lines = [
        _line(tr("Row"), row),
        _line(tr("Before"), lesson.neurons.values[step.winner]),
        _line(tr("After"), step.after.neurons.values[step.winner]),
    ]
    yield _grid([shortened(name, _LONGEST_NAME) for name in lesson.inputs], lines)


def _line(title: str, values: Floats) -> list[Entry]:
    return [Entry(title), *(Entry(lesson_number(value)) for value in values)]


def _grid(names: list[str], lines: list[list[Entry]]) -> Grid:
    return Grid(["", *names], lines, range(1, len(names) + 1))
