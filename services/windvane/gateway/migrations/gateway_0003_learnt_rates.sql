-- The rates that replicas have learnt together from 429s

ALTER TABLE rates ADD COLUMN learnt bytea;  -- JSON. In its row, paid_until is when it was last changed.
