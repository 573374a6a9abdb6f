"""Runs the benchmarks and prints Markdown tables: python -m benchmarks [SUITE ...] [--quick]"""

import argparse
from importlib import import_module

SUITES = ("kernel", "commands", "scale", "accuracy", "clustering", "ratings", "ranking", "neo4j_store", "gds")


def _cost(cost):
    if cost is None:
        return ""
    return f"{cost.seconds:.3g} s" + (f", {cost.peak_mb:,.0f} MB" if cost.peak_mb else "")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
parser.add_argument("--quick", action="store_true", help="small inputs only")
options = parser.parse_args()
if unknown := set(options.suites) - set(SUITES):
    parser.error(f"no suite is named {unknown.pop()}")
for suite in options.suites or SUITES:
    print(f"\n## {suite}\n\n| case | simgraph | peer | peer's cost | ratio | remark |\n" + "|---" * 6 + "|")
    for row in import_module(f"benchmarks.{suite}").run(options.quick):
        ratio = f"{row.ratio:.1f}x" if row.ratio else ""
        cells = (row.case, _cost(row.ours), row.peer_name, _cost(row.peer), ratio, row.remark)
        print("| " + " | ".join(cells) + " |", flush=True)
