"""The search for an unstated limit, in simulated time."""

import heapq
import random
from functools import partial

import pytest

from tests.support.rate_limiters import FixedWindow, SlidingWindow, TokenBucket
from windvane.gateway.limits.adaptive_rate import LearntRate
from windvane.gateway.limits.pacer import Pacer


def simulate(
    accepts,
    *,
    calls=1000,
    retry_after=lambda now: None,
    latency_s=0.005,
    replicas=1,
    concurrency=64,
    refusal_s=0.02,
):
    """The seconds that it takes to get all calls accepted, and the 429s on the way."""
    rate, pacers = LearntRate(), [Pacer() for _ in range(replicas)]
    busy = [0] * replicas
    replies, now, unsent, rejected = [], 100.3, calls, 0
    while unsent or replies:
        free = [replica for replica in range(replicas) if unsent and busy[replica] < concurrency]
        waits = [(max(pacers[each].wait_s(now, unsent, replicas), 0), each) for each in free]
        wait_s, replica = min(waits, default=(1e9, 0))
        if with_news := [pacer for pacer in pacers if pacer.has_news]:
            now += 0.001
            for pacer in with_news:
                pacer.exchange(rate, now, now)
        elif replies and replies[0][0] <= now + wait_s:
            arrives_at, replica, moment, accepted = heapq.heappop(replies)
            now = max(now, arrives_at)
            busy[replica] -= 1
            if not accepted:
                pacers[replica].throttled(moment, now, retry_after(now))
                unsent, rejected = unsent + 1, rejected + 1
        elif wait_s:
            now += wait_s + 1e-6
        else:
            moment = pacers[replica].sent(now)
            now += 0.0003
            accepted = accepts(now)
            heapq.heappush(replies, (now + (latency_s if accepted else refusal_s), replica, moment, accepted))
            busy[replica] += 1
            unsent -= 1
    return now - 100.3, rejected


@pytest.mark.parametrize("limiter", [TokenBucket, partial(TokenBucket, burst=4), FixedWindow, SlidingWindow])
@pytest.mark.parametrize("retry_after_s", [None, 0.025, 1])
@pytest.mark.parametrize("latency_s", [0.005, 0.2, 1])
def test_an_unstated_limit_of_40_a_second_is_found(limiter, retry_after_s, latency_s):
    seconds, rejected = simulate(limiter(40), retry_after=lambda now: retry_after_s, latency_s=latency_s)
    assert 1000 / (seconds - latency_s) >= 0.8 * 40
    assert rejected <= 150


@pytest.mark.parametrize("limiter", [TokenBucket, FixedWindow, SlidingWindow])
@pytest.mark.parametrize(("refusal_s", "most_refused"), [(0.02, 0.05), (0.15, 0.08)])
def test_replicas_find_a_limit_together(limiter, refusal_s, most_refused):
    seconds, rejected = simulate(limiter(40), calls=1500, replicas=5, latency_s=0.2, refusal_s=refusal_s)
    assert 1500 / seconds >= 0.9 * 40
    assert rejected <= most_refused * 1500


@pytest.mark.parametrize("per_second", [1, 5, 300])
@pytest.mark.parametrize("limiter", [TokenBucket, FixedWindow, SlidingWindow])
def test_slow_and_fast_limits_are_found_too(limiter, per_second):
    calls = 100 * per_second
    seconds, rejected = simulate(limiter(per_second), calls=calls)
    assert calls / seconds >= 0.7 * per_second
    assert rejected <= 150 + calls / 50


def test_a_limit_by_the_minute_is_waited_out():
    seconds, rejected = simulate(
        FixedWindow(5, window_s=60), calls=3000, retry_after=lambda now: 60 - now % 60
    )
    assert 3000 / seconds >= 0.8 * 5
    assert rejected <= 300


@pytest.mark.parametrize(("share", "least_per_second"), [(0.05, 150), (0.15, 150), (0.3, 100), (0.5, 50)])
def test_429s_that_ignore_our_rate_do_not_choke_it(share, least_per_second):
    chance = random.Random(1)
    seconds, _ = simulate(lambda now: chance.random() > share, calls=3000, latency_s=0.2)
    assert 3000 / seconds >= least_per_second


@pytest.mark.parametrize("limiter", [TokenBucket, FixedWindow, SlidingWindow])
def test_a_limit_is_found_among_429s_at_random(limiter):
    chance, limit = random.Random(1), limiter(40)
    seconds, rejected = simulate(lambda now: chance.random() > 0.1 and limit(now), calls=2000, latency_s=0.2)
    assert 2000 / seconds >= 0.5 * 40
    assert rejected <= 1000


@pytest.mark.parametrize("throttled_for_s", [0.001, 0.5, 5])
def test_speed_returns_after_a_spell_of_429s(throttled_for_s):
    seconds, _ = simulate(lambda now: now > 100.3 + throttled_for_s, calls=2000)
    assert seconds - throttled_for_s <= 15
