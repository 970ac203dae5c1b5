"""Files that leave the console: any table, and the board pack."""
