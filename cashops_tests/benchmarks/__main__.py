"""`make bench`, or `make bench ONLY="chain up"`. Run it on an idle machine; docs/performance.md gives the method."""

import sys
import tempfile
from pathlib import Path

from cashops_tests.benchmarks import cash, counterparties, forecast, receipts

BENCHMARKS = {
    each.__name__: each for domain in (cash, counterparties, forecast, receipts) for each in domain.BENCHMARKS
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"There is no benchmark {', '.join(sorted(unknown))}. Choose from {', '.join(BENCHMARKS)}.")
    for chosen in sys.argv[1:] or BENCHMARKS:
        with tempfile.TemporaryDirectory(prefix="cashops-bench-") as scratch:
            BENCHMARKS[chosen](Path(scratch))
