"""`qt` as a process of its own, which can do without what a long-lived one needs."""

import atexit
import gc

_USUAL = gc.get_threshold()


def run() -> None:
    gc.set_threshold(200_000)  # A command is mostly imports, and those leave no garbage.
    atexit.register(gc.freeze)
    from qingtian_cli.app import main

    main(prog_name="qt")


def collect_garbage_as_usual_once_started() -> None:
    """For a server, which lasts."""
    from threading import Timer

    timer = Timer(2, gc.set_threshold, _USUAL)
    timer.daemon = True
    timer.start()
