"""Time Storm on Markov decision processes, and print the results as JSON.

Usage: storm_mdp.py check FILE.drn TARGET [REWARD]
       storm_mdp.py export FOLDER

`check` finds the greatest and the least value with Storm's sound method, at its
default precision of 1e-6. Only the checks are timed, not the reading of the model.
`export` writes models of over 100,000 states, and lists the questions to ask of them.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import stormpy

EXAMPLES = Path(stormpy.__file__).parent / "examples" / "files" / "mdp"

# A robot crosses a square. It may slip sideways, and some cells are pits.
SLIPPERY = """
mdp
const int N = 320;
formula pit = mod(7 * x + 13 * y, 101) = 50;
module robot
  x : [0..N] init 0;
  y : [0..N] init 0;
  [east] !pit -> 0.8 : (x'=min(x+1,N)) + 0.1 : (y'=min(y+1,N)) + 0.1 : (y'=max(y-1,0));
  [west] !pit -> 0.8 : (x'=max(x-1,0)) + 0.1 : (y'=min(y+1,N)) + 0.1 : (y'=max(y-1,0));
  [north] !pit -> 0.8 : (y'=min(y+1,N)) + 0.1 : (x'=min(x+1,N)) + 0.1 : (x'=max(x-1,0));
  [south] !pit -> 0.8 : (y'=max(y-1,0)) + 0.1 : (x'=min(x+1,N)) + 0.1 : (x'=max(x-1,0));
  [stuck] pit -> true;
endmodule
label "goal" = x = N & y = N;
rewards "steps" true : 1; endrewards
"""


def export(folder: Path) -> list[list[str]]:
    """Write the large models, and return the file, target and reward of each question."""
    slippery = folder / "slippery.nm"
    slippery.write_text(SLIPPERY)
    sources = [
        (EXAMPLES / "firewire.nm", "delay=36,fast=0.5", "elected", "time"),
        (
            EXAMPLES / "wlan0_collide.nm",
            "COL=6,TRANS_TIME_MAX=330",
            "sixCollisions",
            "",
        ),
        (slippery, "", "goal", "steps"),
    ]
    questions = []
    for source, constants, target, reward in sources:
        path = folder / f"{source.stem}.drn"
        if not path.exists():
            program = stormpy.parse_prism_program(source)
            if constants:
                program, _ = stormpy.instantiate_constants(program, constants)
            stormpy.io.export_to_drn(stormpy.build_model(program), path)
        questions.append([path.name, target, reward])
    return questions


def check(path: str, target: str, reward: str) -> list[dict[str, Any]]:
    """Return the greatest and the least value, each with the best time of a few runs."""
    model = stormpy.build_model_from_drn(path)
    operator = {"": "P", "(unnamed)": "R"}.get(reward, f'R{{"{reward}"}}')
    results = []
    for aim in ("max", "min"):
        question = stormpy.parse_property(f'{operator}{aim}=? [F "{target}"]')
        times: list[float] = []
        while len(times) < 20 and sum(times) < 1:
            began = time.process_time()
            result = stormpy.model_checking(model, question)
            times.append(time.process_time() - began)
        value = result.get_value(next(iter(model.initial_states)))
        results.append({"value": str(value), "seconds": min(times)})
    return results


def main() -> None:
    """Run the command that the arguments name."""
    command, *rest = sys.argv[1:]
    if command == "export":
        print(json.dumps(export(Path(rest[0]))))
    else:
        print(json.dumps(check(rest[0], rest[1], "".join(rest[2:]))))


if __name__ == "__main__":
    main()
