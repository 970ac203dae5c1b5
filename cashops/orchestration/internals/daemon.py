"""`dagster-daemon`, starting a sensor's next tick sooner, and fetching the definitions less often.

It has no settings for these. Should it stop reading them here, edits in quick succession only wait longer.
"""

from dagster._daemon import cli, controller, sensor

if __name__ == "__main__":
    sensor.MIN_INTERVAL_LOOP_TIME = 2
    # They never change while `up` runs, and fetching them takes a second or two.
    controller.RELOAD_WORKSPACE_INTERVAL = 280
    cli.main()
