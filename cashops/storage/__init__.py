"""Where things are kept: the project folder, warehouse, published versions and operations database."""
