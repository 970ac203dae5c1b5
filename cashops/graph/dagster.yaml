# cashops writes this file once. Edit it as you like; delete it to get this version back.
telemetry:
  enabled: false
# Runs start at once. Each domain's lock keeps them from overlapping.
run_coordinator:
  module: dagster.core.run_coordinator
  class: DefaultRunCoordinator
sensors:
  use_threads: true
  num_workers: 8
python_logs:
  managed_python_loggers: [cashops]
retention:
  sensor:
    purge_after_days:
      skipped: 1
      failure: 30
      success: 30
