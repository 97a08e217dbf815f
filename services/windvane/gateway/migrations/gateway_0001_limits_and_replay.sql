-- Replicas, the limits that they share, and generations kept for replay
-- depends:

-- migrate: apply

CREATE TABLE replicas (
    id uuid PRIMARY KEY,
    seen_at timestamptz NOT NULL
);

-- What a replica holds lapses when it is no longer listed here.
CREATE VIEW live_replicas AS
SELECT id FROM replicas WHERE seen_at > now() - interval '10 seconds';

-- Limits are unlogged: they change many times a second, and rebuild themselves after a crash.
CREATE UNLOGGED TABLE rates (
    name text PRIMARY KEY,
    paid_until double precision NOT NULL  -- Unix time by which all that was taken has been earned.
);

CREATE UNLOGGED TABLE shares (
    name text NOT NULL,
    replica uuid NOT NULL REFERENCES replicas ON DELETE CASCADE,
    wanted integer NOT NULL,
    held integer NOT NULL,
    PRIMARY KEY (name, replica)
);

CREATE TABLE generations (
    key text COLLATE "C" PRIMARY KEY,
    request_hash bytea NOT NULL,
    replica uuid NOT NULL,
    generation bytea,  -- Null while in flight. JSON in bytea, since text and jsonb refuse NUL.
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX generations_by_age ON generations (created_at);

-- migrate: rollback
