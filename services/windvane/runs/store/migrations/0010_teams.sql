-- Teams, the audit log, and sessions of the pages

ALTER TABLE runs
    ADD team text NOT NULL DEFAULT 'default',
    -- The name of the key that started it, under which its calls are booked.
    ADD started_by text,
    DROP CONSTRAINT runs_idempotency_key_key,
    ADD UNIQUE (team, idempotency_key);

CREATE INDEX runs_by_team ON runs (team, key);

ALTER TABLE drafts
    ADD team text NOT NULL DEFAULT 'default',
    DROP CONSTRAINT drafts_pkey,
    ADD PRIMARY KEY (id, team);

ALTER TABLE kept_grades
    ADD team text NOT NULL DEFAULT 'default',
    ADD corrected_by text,
    DROP CONSTRAINT kept_grades_pkey,
    ADD PRIMARY KEY (team, series, item, created_at);

-- It outlives the runs, and so holds no text of theirs.
CREATE TABLE audit_log (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    time timestamptz NOT NULL DEFAULT now(),
    team text NOT NULL,
    key text,
    action text NOT NULL,
    run_id text NOT NULL,
    detail text
);

CREATE INDEX audit_log_by_team ON audit_log (team, number);

CREATE TABLE sessions (
    -- A hash of the browser's cookie.
    id text PRIMARY KEY,
    expires_at timestamptz NOT NULL
);
