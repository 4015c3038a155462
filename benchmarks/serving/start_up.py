"""`uptake check`, against importing the two libraries that it cannot do without."""

import compileall
import sys
from pathlib import Path
from statistics import median

import uptake
from benchmarks.serving.servers import UPTAKE, environment, run
from benchmarks.serving.targets import judge

RUNS = 15
QUESTIONS = [["GSPO"], ["GSPO", "--framework", "verl", "--json"]]


def measure(file: Path) -> None:
    # An installed package has its bytecode, as the libraries do. A checkout may not.
    compileall.compile_dir(Path(uptake.__file__).parent, quiet=1)
    variables = environment(file.parent, database_url=f"sqlite:///{file}")
    commands = [[sys.executable, "-c", "import sqlalchemy, typer"]]
    commands += [[*UPTAKE, "check", *question] for question in QUESTIONS]
    rounds = [[run(command, variables) for command in commands] for _ in range(RUNS)]
    print("uptake check: at most 1.5 times `import sqlalchemy, typer`")
    for place, question in enumerate(QUESTIONS, 1):
        ours, theirs = (median(each[side].elapsed for each in rounds) for side in (place, 0))
        cpu = median(each[place].cpu / each[0].cpu for each in rounds)
        figures = f"{1000 * ours:.0f} / {1000 * theirs:.0f} ms = {ours / theirs:.2f}; CPU {cpu:.2f}"
        judge(" ".join(question), figures, ours <= 1.5 * theirs)
