"""Who owes us, and what to do next: from billing snapshots and changes to records, actions and notices."""
