-- The parts of a run's input_tokens that were read from a provider's cache, and written to it.
ALTER TABLE runs
    ADD COLUMN cached_input_tokens bigint NOT NULL DEFAULT 0,
    ADD COLUMN cache_write_tokens bigint NOT NULL DEFAULT 0;
