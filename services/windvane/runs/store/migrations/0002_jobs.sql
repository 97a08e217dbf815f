-- The work queue in a table of our own, with the work that pgqueuer held
-- depends: 0001_runs

-- migrate: apply

-- A job is deleted in the transaction that records its outcome, so this is exactly the work that is left.
CREATE TABLE jobs (
    -- Also the order in which jobs are claimed.
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Not a foreign key: a `forget` job outlives its run.
    run_id text NOT NULL,
    kind text NOT NULL,
    -- The provider or the destination that the job depends on, or ''.
    topic text NOT NULL,
    -- A Job, as JSON.
    payload bytea NOT NULL,
    status text NOT NULL DEFAULT 'queued' CHECK (status IN ('queued', 'running', 'set_aside')),
    due_at timestamptz NOT NULL,
    -- The owner of a running job, and its last sign of life.
    worker uuid CHECK ((worker IS NOT NULL) = (status = 'running')),
    heartbeat_at timestamptz,
    -- How often it was claimed since it last stored anything.
    starts integer NOT NULL DEFAULT 0,
    -- Why it was set aside.
    reason text
);

CREATE INDEX jobs_by_run ON jobs (run_id);

-- A process of the release before may still be running, and must queue nothing between the copy and the
-- drop. This locks the view and then its table, in the order that the view's readers do.
LOCK TABLE queue_depth;

-- An entrypoint was "RUN KIND" or "RUN KIND TOPIC". A claimed job keeps its owner until the lease expires.
INSERT INTO jobs (run_id, kind, topic, payload, status, due_at, worker, heartbeat_at, starts, reason)
SELECT
    split_part(entrypoint, ' ', 1),
    split_part(entrypoint, ' ', 2),
    coalesce(substring(entrypoint FROM '^[^ ]+ [^ ]+ (.*)$'), ''),
    payload,
    CASE status WHEN 'queued' THEN 'queued' WHEN 'picked' THEN 'running' ELSE 'set_aside' END,
    execute_after,
    CASE status WHEN 'picked' THEN queue_manager_id END,
    heartbeat,
    attempts,
    headers ->> 'reason'
FROM pgqueuer ORDER BY id;

-- Replaced and not dropped, so that an autoscaler's role keeps its grant.
CREATE OR REPLACE VIEW queue_depth AS
SELECT
    count(*) FILTER (WHERE status = 'queued' AND due_at <= now()) AS waiting,
    count(*) FILTER (WHERE status = 'running') AS running,
    count(*) FILTER (WHERE status = 'queued' AND due_at > now()) AS deferred,
    count(*) FILTER (WHERE status = 'set_aside') AS set_aside
FROM jobs;

DROP TABLE pgqueuer, pgqueuer_log, pgqueuer_schedules, pgqueuer_statistics;
DROP FUNCTION fn_pgqueuer_changed;
DROP TYPE pgqueuer_status;

-- migrate: rollback
