"""Print the benchmarks as Markdown tables; exit with 1 if an answer differs from a peer's."""

import pkgutil
import subprocess
import sys
from importlib import import_module

import benchmarks
from benchmarks.measure import Row

HELPERS = {"__main__", "measure", "plants", "samples"}


def amount(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if not unit:
        return f"{value:.2f}"
    if unit == "B":
        return f"{value / 1e6:,.0f} MB"
    scale, name = (1, "s") if value >= 1 else (1e-3, "ms") if value >= 1e-3 else (1e-6, "µs")
    return f"{value / scale:.3g} {name}"


def line(row: Row) -> str:
    ratio = target = ""
    if row.theirs is not None and row.unit:
        gain = row.theirs / max(row.ours, 1e-12)
        ratio = f"{gain:.3g}x" if gain < 100 else f"{gain:,.0f}x"
        if row.target is not None:
            target = f"{row.target:.3g}x" + ("" if gain >= row.target else " **missed**")
    answer = {None: "", True: "same", False: "**differs**"}[row.agrees]
    ours, theirs = amount(row.ours, row.unit), amount(row.theirs, row.unit)
    return "| " + " | ".join((row.work, ours, row.against, theirs, ratio, target, answer)) + " |"


def main() -> int:
    known = [m.name for m in pkgutil.iter_modules(benchmarks.__path__) if m.name not in HELPERS]
    areas = sys.argv[1:] or known
    if not set(areas) <= set(known):
        sys.exit(f"The areas are: {', '.join(known)}")
    if len(areas) > 1:
        # Each in a process of its own, away from the threads and the heap that others leave.
        runs = [subprocess.run([sys.executable, "-m", "benchmarks", area]) for area in areas]
        return int(any(run.returncode for run in runs))
    print(f"\n### {areas[0]}\n\n| Work | Ours | Against | Theirs | Ratio | Target | Answer |")
    print("| --- | --: | --- | --: | --: | --: | --- |")
    differs = False
    for row in import_module(f"benchmarks.{areas[0]}").rows():
        print(line(row), flush=True)
        differs |= row.agrees is not None and not row.agrees
    return int(differs)


if __name__ == "__main__":
    sys.exit(main())
