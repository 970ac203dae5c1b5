"""Finance operations on Dagster and DuckDB. docs/architecture.md says which parts are public."""
