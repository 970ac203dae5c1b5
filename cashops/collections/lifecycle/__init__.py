"""Records and actions: their state machines, the rules that move them, and their storage."""
