"""The error polynomial of an alternating binary tree, by FLINT on one thread.

Usage: flint_error_polynomial.py LEAVES RUNS

LEAVES is a string of 0s and 1s whose length is a power of two, and the root is MAX. Prints JSON:
the least processor time of the runs, and q(3) modulo a prime, where q(p) is the chance that the
root is right if each leaf is right with probability p and flipped otherwise.
"""

import json
import sys
import time

from flint import fmpz_poly

MODULUS = 1_000_000_007


def chance_of_being_right(leaves: str) -> fmpz_poly:
    """Takes one product for each inner node, and shares nothing between equal subtrees."""
    p = fmpz_poly([0, 1])
    # For each node of a level: whether it is truly lost for its mover, and the chance that it is
    # seen so. That needs every child to be seen as won for the opponent.
    losing = "0" if len(leaves).bit_length() % 2 == 1 else "1"
    level = [(True, p) if leaf == losing else (False, 1 - p) for leaf in leaves]
    while len(level) > 1:
        pairs = zip(level[::2], level[1::2], strict=True)
        level = [(not (a or b), (1 - x) * (1 - y)) for (a, x), (b, y) in pairs]
    is_lost, seen_lost = level[0]
    return seen_lost if is_lost else 1 - seen_lost


def main() -> None:
    """Times the polynomial, and prints the result."""
    leaves, runs = sys.argv[1], int(sys.argv[2])
    times = []
    for _ in range(runs):
        start = time.process_time()
        q = chance_of_being_right(leaves)
        times.append(time.process_time() - start)
    print(json.dumps({"seconds": min(times), "residue": int(q(3)) % MODULUS}))


if __name__ == "__main__":
    main()
