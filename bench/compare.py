#!/usr/bin/env python3
"""Time a working day on a generated project, step by step, for one program or two side by side.

With two programs it also checks that both built the same production data, and prints the ratio
second / first. Steps that change nothing are repeated, and their median is shown.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from generate import generate

NOW = ["--execution-time", "2024-01-29"]
APPLY = ["--auto-apply", *NOW]


def drop_caches(project: Path) -> None:
    for folder in filter(Path.is_dir, project.glob(".*")):
        shutil.rmtree(folder)


def edit_one_model(project: Path) -> None:
    file = project / "models/d0/int_0.sql"
    file.write_text(file.read_text().replace("WHERE id > 0", "WHERE id > 1"))


@dataclass
class Step:
    name: str
    arguments: list[str]
    repeatable: bool = False
    prepare: Callable[[Path], None] = lambda project: None


STEPS = [
    Step("first-apply", ["plan", *APPLY]),
    Step("no-change-plan", ["plan", *APPLY], repeatable=True),
    Step("no-change-plan-cold", ["plan", *APPLY], repeatable=True, prepare=drop_caches),
    Step("render", ["render", "d0.mart_0"], repeatable=True),
    Step("lint", ["lint"], repeatable=True),
    Step("test", ["test"], repeatable=True),
    Step("dev-apply", ["plan", "dev", *APPLY], prepare=edit_one_model),
    Step("promote", ["plan", *APPLY]),
    Step("daily-run", ["run", "--end", "2024-01-29"]),
    Step("idle-run", ["run", "--end", "2024-01-29"], repeatable=True),
    Step("format", ["format"]),
]


def measure(program: str, step: Step, project: Path) -> tuple[float, float]:
    """Run the step once; return its wall seconds and the peak MiB of its largest process."""
    step.prepare(project)
    log = project.with_suffix(".log")
    with log.open("w") as output:
        start = time.perf_counter()
        process = subprocess.Popen([program, *step.arguments], cwd=project, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{log.read_text()[-2000:]}\n{program} failed at {step.name}")
    return seconds, usage.ru_maxrss / 1024


def checksums(project: Path) -> str:
    command = ["go", "run", "./bench/checksum", str(project / "db.db")]
    return subprocess.check_output(command, cwd=Path(__file__).resolve().parent.parent, text=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", help="weft, then optionally the peer")
    parser.add_argument("--models", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rows", type=int, default=62)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--json", type=Path, help="also write {step: [seconds of each program]} here")
    options = parser.parse_args()
    programs = [os.path.abspath(shutil.which(name) or sys.exit(f"no such program: {name}")) for name in options.programs]

    with tempfile.TemporaryDirectory() as scratch:
        projects = [Path(scratch, str(index)) for index in range(len(programs))]
        for project in projects:
            generate(project, options.models, options.seed, options.rows)
        timings: dict[str, list[float]] = {}
        for step in STEPS:
            rounds = [
                [measure(program, step, project) for program, project in zip(programs, projects)]
                for _ in range(options.repeat if step.repeatable else 1)
            ]
            seconds = [statistics.median(s for s, _ in runs) for runs in zip(*rounds)]
            peaks = [max(mib for _, mib in runs) for runs in zip(*rounds)]
            cells = "".join(f"{s:10.3f} s {mib:6.0f} MiB" for s, mib in zip(seconds, peaks))
            ratio = f"{seconds[1] / seconds[0]:8.1f}x" if len(programs) == 2 else ""
            print(f"{step.name:20}{cells}{ratio}", flush=True)
            timings[step.name] = seconds
        if len(programs) == 2:
            first, second = map(checksums, projects)
            if not first or first != second:
                sys.exit("the two programs built different production data")
            print(f"same production data in {len(first.splitlines())} relations")
    if options.json:
        options.json.write_text(json.dumps(timings, indent=1))


if __name__ == "__main__":
    main()
