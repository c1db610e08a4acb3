"""What happens to the details of a fault in Qingtian itself."""

import os
import traceback


def report_crash(error: Exception) -> None:
    """A traceback can hold paths and a record's words, so it is printed only on request."""
    if os.environ.get("QINGTIAN_DEBUG"):
        traceback.print_exception(error)
