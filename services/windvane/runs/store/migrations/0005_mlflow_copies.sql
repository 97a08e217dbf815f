-- Which MLflow server holds a copy of a run's report
-- depends: 0004_series

-- migrate: apply

-- A run may be deleted by a process whose settings name no MLflow server, and must then say what is left.
CREATE TABLE mlflow_copies (
    run bigint PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    -- The server's host and the experiment, in words. It holds no secret.
    place text NOT NULL
);

-- migrate: rollback
