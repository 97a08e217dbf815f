-- Runs that may stop early

ALTER TABLE runs
    -- The questions, or histories, that it asks before its next look. Null before the first.
    ADD look_at integer,
    -- The look that settled its gate. It stays when the run is resumed.
    ADD stopped_at integer;
