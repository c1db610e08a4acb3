"""A rate limit."""

from time import monotonic


class Bucket:
    """Holds `at_once` turns, and regains `a_minute` of them each minute."""

    def __init__(self, at_once: int, a_minute: int) -> None:
        self._most, self._a_second = at_once, a_minute / 60
        self._left, self._counted = float(at_once), monotonic()

    def take(self) -> bool:
        now = monotonic()
        self._left, self._counted = min(self._most, self._left + (now - self._counted) * self._a_second), now
        if self._left < 1:
            return False
        self._left -= 1
        return True
