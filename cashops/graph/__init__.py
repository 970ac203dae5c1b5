"""Assets, checks, jobs, sensors and resources: the only code that imports Dagster."""
