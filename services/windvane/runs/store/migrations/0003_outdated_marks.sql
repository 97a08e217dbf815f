-- Runs whose marks were made with other stems
-- depends: 0002_jobs

-- migrate: apply

-- Agreement compares wrong answers by a hash of their stems, so old and new marks must not meet in one run.
UPDATE runs SET edition = edition + 1 WHERE status <> 'succeeded';

-- A run that succeeded keeps its marks until it is queued again, which starts a new edition.
ALTER TABLE runs ADD outdated_marks boolean NOT NULL DEFAULT false;
UPDATE runs SET outdated_marks = true WHERE status = 'succeeded';

-- migrate: rollback
