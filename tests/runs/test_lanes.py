"""How trials are dealt out, whatever the provider's limits."""

from hypothesis import given
from hypothesis import strategies as st

from windvane.runs.jobs import Pace


@given(lanes=st.integers(1, 24), chunk_trials=st.integers(24, 250))
def test_chunks_follow_each_other_and_no_two_lanes_end_theirs_together(lanes, chunk_trials):
    pace = Pace(subject=0, provider="lab", lanes=lanes, chunk_trials=chunk_trials, round_calls=1)

    sizes = [pace.start_of(chunk + 1) - pace.start_of(chunk) for chunk in range(3 * lanes)]

    assert pace.start_of(0) == 0
    assert all(0 < size <= chunk_trials for size in sizes)
    assert len({sum(sizes[lane::lanes]) for lane in range(lanes)}) == lanes
