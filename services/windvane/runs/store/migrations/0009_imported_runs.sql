-- Runs whose answers were made elsewhere
-- depends: 0004_series

-- migrate: apply

-- Set for such a run: how many of its `total` numbers stand for no trial, since its questions need not
-- have been answered equally often.
ALTER TABLE runs ADD COLUMN gaps integer;

-- migrate: rollback
