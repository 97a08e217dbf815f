-- Each run's place in its series, what is kept of an expired baseline, and tags
-- depends: 0003_outdated_marks

-- migrate: apply

ALTER TABLE runs
    -- False for a run that is only held against a series.
    ADD joins_series boolean NOT NULL DEFAULT true,
    -- Its last settled verdict. Unlike gate_verdict, these stand while it is rescored, resumed or corrected.
    ADD passed boolean NOT NULL DEFAULT false,
    ADD gated boolean NOT NULL DEFAULT false,
    ADD raised_reference boolean NOT NULL DEFAULT false,
    -- It was once held against a run of its series, so losing that run does not make it the first.
    ADD had_baseline boolean NOT NULL DEFAULT false,
    -- Set when someone names it the reference: the key that a run submitted at that moment would have had.
    ADD named_key bigint,
    -- Set once its texts are erased and it is only a baseline: an Outline of its study.
    ADD outline bytea,
    ADD tags jsonb NOT NULL DEFAULT '{}';

-- A correction blanks gate_verdict until the next scoring, so the last stored result speaks for those runs.
-- In JSON, these quotes can stand unescaped only around a field's name.
UPDATE runs SET
    had_baseline = position('"baseline_run":"'::bytea IN result) > 0,
    gated = position('"gate":{"verdict":"'::bytea IN result) > 0,
    passed = position('"gate":{"verdict":"pass"'::bytea IN result) > 0
        OR position('"gate":null'::bytea IN result) > 0
FROM results WHERE run = key AND status = 'succeeded';

CREATE TABLE baseline_responses (
    run bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    -- The model's position in the study.
    model integer NOT NULL,
    page integer NOT NULL,
    -- NDJSON: responses as scoring takes them, with marks or coded outcomes and no text.
    lines bytea NOT NULL,
    PRIMARY KEY (run, model, page)
);

-- Marks made again for a comparison with a run of another grader. The run's own stay as they are.
CREATE TABLE regraded_marks (
    run bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    number integer NOT NULL,
    grader text NOT NULL,
    -- That of the row in `marks`, so that a later correction outdates this one.
    version integer NOT NULL,
    response bytea NOT NULL,
    PRIMARY KEY (run, number, grader)
);

-- migrate: rollback
