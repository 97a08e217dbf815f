-- What lists and series show of a run, and drafts of studies
-- depends: 0004_series

-- migrate: apply

ALTER TABLE runs
    -- A model that it calls has no price, so cost_usd is only part of the cost.
    ADD has_unpriced boolean NOT NULL DEFAULT false,
    -- An About, from its study, and its Figures, from its last result. Older runs get them when first listed.
    ADD about bytea,
    ADD figures bytea;

CREATE TABLE drafts (
    id text PRIMARY KEY,
    -- A Draft.
    draft bytea NOT NULL,
    expires_at timestamptz NOT NULL
);

-- migrate: rollback
