"""The worker's loop."""

import importlib

from tagtrace.jobs.queue import Queue

_THREADS = 4


def run_worker(queue: Queue) -> None:
    """Run tasks until the process is told to stop."""
    importlib.import_module("tagtrace.services.fitting")  # Now, so that the first fit is quick.
    queue.sweep()
    queue.huey.create_consumer(workers=_THREADS, initial_delay=0.05, max_delay=0.5).run()
