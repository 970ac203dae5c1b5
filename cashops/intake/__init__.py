"""From files as people save them to typed rows, for every domain."""
