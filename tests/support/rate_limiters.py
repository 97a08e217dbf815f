"""The ways in which providers enforce a rate. Each is called with the time, and says whether it accepts."""

from collections import deque


class TokenBucket:
    def __init__(self, per_second, burst=None):
        self._per_second = per_second
        self._burst = self._level = burst or per_second
        self._at = 0

    def __call__(self, now):
        self._level = min(self._burst, self._level + (now - self._at) * self._per_second)
        self._at = now
        accepted = self._level >= 1
        self._level -= accepted
        return accepted


class FixedWindow:
    def __init__(self, per_second, window_s=1):
        self._limit = per_second * window_s
        self._window_s = window_s
        self._window = self._count = 0

    def __call__(self, now):
        if now // self._window_s != self._window:
            self._window, self._count = now // self._window_s, 0
        self._count += 1
        return self._count <= self._limit


class SlidingWindow:
    def __init__(self, per_second):
        self._accepted_at = deque([-1] * per_second, maxlen=per_second)

    def __call__(self, now):
        accepted = now - self._accepted_at[0] >= 1
        if accepted:
            self._accepted_at.append(now)
        return accepted
