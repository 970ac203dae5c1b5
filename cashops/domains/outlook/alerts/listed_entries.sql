select entries.*, least_score from input_watchlist_entries as entries join input_watchlists using (list)
