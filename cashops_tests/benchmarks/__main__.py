"""`make bench`, or `make bench ONLY="chain up"`. Run it on an idle machine; docs/performance.md gives the method."""

import sys
import tempfile
from pathlib import Path

from cashops_tests.benchmarks import (
    application,
    cash,
    collections,
    console,
    counterparties,
    forecast,
    group,
    receipts,
    soak,
    waiting,
)

BENCHMARKS = {
    each.__name__: each
    for domain in (cash, waiting, collections, application, counterparties, forecast, group, receipts, console)
    for each in domain.BENCHMARKS
}
# It takes an hour, and so runs only when it is named.
EVERY = BENCHMARKS | {"soak": soak.soak}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - EVERY.keys():
        sys.exit(f"There is no benchmark {', '.join(sorted(unknown))}. Choose from {', '.join(EVERY)}.")
    for chosen in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="cashops-bench-") as scratch:
            EVERY[chosen](Path(scratch))
