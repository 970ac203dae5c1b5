select list, list_version from input_watchlists
