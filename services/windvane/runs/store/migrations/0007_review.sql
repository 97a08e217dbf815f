-- Audits, and people's grades that later runs take over
-- depends: 0004_series

-- migrate: apply

-- How strongly an audit draws the reply. NULL in older rows, where `unsure` decides.
ALTER TABLE marks ADD audit_weight smallint;

CREATE TABLE audit_draws (
    run bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    number integer NOT NULL,
    -- The order of the draw. It is stored because a correction changes a reply's weight.
    place double precision NOT NULL,
    -- The judge's grade of each part, or empty where it gave none. NULL until it is asked.
    judge_grades boolean[],
    PRIMARY KEY (run, number)
);

-- What a run's own audit showed, for later runs with the same set-up.
CREATE TABLE audits (
    run bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- A hash of the model, its prompt and parameters, and the grader.
    setup text NOT NULL,
    -- An Audit.
    audit bytea NOT NULL
);

CREATE INDEX audits_by_setup ON audits (setup, run);

-- It holds no text, and outlives its run, as the series does. The newest for an item counts.
CREATE TABLE kept_grades (
    series text NOT NULL,
    -- A hash of the question, its key and the reply, with the part's label or the claim and its source.
    item text NOT NULL,
    correct boolean NOT NULL,
    run_key bigint NOT NULL,
    run_id text NOT NULL,
    created_at timestamptz NOT NULL,
    PRIMARY KEY (series, item, created_at)
);

-- migrate: rollback
