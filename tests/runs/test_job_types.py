"""How jobs are stored, and how trials are split into lanes and chunks."""

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from windvane.runs.job_types import AskJob, CollectJob, Job, LanePlan, ScoreJob, Stop


@given(lanes=st.integers(1, 24), chunk_trials=st.integers(24, 250))
def test_chunks_follow_each_other_and_no_two_lanes_end_theirs_together(lanes, chunk_trials):
    plan = LanePlan(subject=0, provider="lab", lanes=lanes, chunk_trials=chunk_trials, concurrency=1)

    sizes = [plan.chunk_start(chunk + 1) - plan.chunk_start(chunk) for chunk in range(3 * lanes)]

    assert plan.chunk_start(0) == 0
    assert all(0 < size <= chunk_trials for size in sizes)
    assert len({sum(sizes[lane::lanes]) for lane in range(lanes)}) == lanes


def test_renamed_fields_keep_the_names_that_queued_jobs_hold():
    stored_plan = {"subject": 1, "provider": "lab", "lanes": 1, "chunk_trials": 16, "round_calls": 4}
    stored_plan |= {"holds_server": True, "judge_waits": True}
    stored_ask = {"type": "ask", "pace": stored_plan, "chunk": 2, "run_lanes": 3, "then": [stored_plan]}
    stored = [
        {"type": "collect", "stopped": stored_ask},
        {"type": "score", "back_to": {"status": "paused", "reason": "No quota."}},
    ]
    plan = LanePlan(
        subject=1,
        provider="lab",
        lanes=1,
        chunk_trials=16,
        concurrency=4,
        one_model_at_a_time=True,
        defers_judge=True,
    )

    assert msgspec.convert(stored, list[Job]) == [
        CollectJob(AskJob(plan=plan, chunk=2, run_lanes=3, next_plans=(plan,))),
        ScoreJob(previous_stop=Stop("paused", "No quota.")),
    ]
