"""Time Storm on GRID(N, F) and print the result as JSON.

Usage: storm_grid.py N F [exact | listed]

Storm has no notion of fuel, so it gets the product MDP of cell and fuel left. A border
cell moves to a goal state with its payoff as the probability, which makes the value of
the centre the greatest probability of reaching that goal. Storm runs with its default
settings, and only the check is timed, not the building of the model.

With `listed`, a unit does not force a step. It buys one of four pushes, which goes its
way 17 times in 20, and each other way once.
"""

import json
import sys
import time
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import stormpy
from stormpy import datastructures, models

# The successors of one action in ascending order, with their probabilities.
Choice = list[tuple[int, Fraction]]


def states(side: int, fuel: int, listed: bool) -> Iterator[list[Choice]]:
    """Yield the choices of each state: the cells by fuel, the goal, then the trap."""
    cells = side * side
    goal = cells * (fuel + 1)
    trap = goal + 1
    for state, (left, x, y) in enumerate(
        product(range(fuel + 1), range(side), range(side))
    ):
        if {x, y} & {0, side - 1}:
            payoff = Fraction((7 * x + 13 * y) % 101, 100)
            yield [[(goal, payoff), (trap, 1 - payoff)]]
        else:
            neighbours = [state + step for step in (-side, -1, 1, side)]
            drift = [(cell, Fraction(1, 4)) for cell in neighbours]
            slip = Fraction(1, 20) if listed else Fraction(0)
            spends = [
                [
                    (cell - cells, slip + (1 - 4 * slip) * (cell == aim))
                    for cell in neighbours
                ]
                for aim in neighbours
            ]
            yield [drift, *spends] if left > 0 else [drift]
    yield [[(goal, Fraction(1))]]
    yield [[(trap, Fraction(1))]]


def build(side: int, fuel: int, listed: bool, start: int, number: Any) -> Any:
    """Return the MDP with probabilities of type `number`."""
    matrix = datastructures.SparseMatrixBuilder[number](
        force_dimensions=False, has_custom_row_grouping=True
    )
    row = count = 0
    for choices in states(side, fuel, listed):
        matrix.new_row_group(row)
        count += 1
        for choice in choices:
            for target, chance in choice:
                if chance:
                    value = number(chance.numerator) / number(chance.denominator)
                    matrix.add_next_value(row, target, value)
            row += 1
    labels = models.StateLabeling(count)
    for label, state in {"init": start, "goal": count - 2}.items():
        labels.add_label(label)
        labels.add_label_to_state(label, state)
    components = models.SparseModelComponents[number](
        transition_matrix=matrix.build(), state_labeling=labels
    )
    return models.SparseMdp[number](components)


def main() -> None:
    """Check the model: once in floats, or for the best of five exact runs."""
    side, fuel = int(sys.argv[1]), int(sys.argv[2])
    exact = sys.argv[3:] == ["exact"]
    start = fuel * side * side + (side // 2) * side + side // 2
    model = build(
        side,
        fuel,
        sys.argv[3:] == ["listed"],
        start,
        stormpy.Rational if exact else float,
    )
    question = stormpy.parse_property('Pmax=? [F "goal"]')
    times = []
    for _ in range(5 if exact else 1):
        began = time.process_time()
        value = stormpy.model_checking(model, question).get_value(start)
        times.append(time.process_time() - began)
    print(json.dumps({"value": str(value), "seconds": min(times)}))


if __name__ == "__main__":
    main()
