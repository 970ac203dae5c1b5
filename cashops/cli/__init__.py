"""The `cashops` command."""

import atexit
import gc

# Start-up makes a million objects that live to the end. Sweeping them for cycles is a fifth of a short command's time.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
