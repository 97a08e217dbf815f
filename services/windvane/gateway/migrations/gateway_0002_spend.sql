-- What each key has spent on each model

-- Each replica writes its own running totals, so a write that is repeated counts nothing twice.
CREATE TABLE spend (
    month date NOT NULL,
    team text NOT NULL,
    key text NOT NULL,  -- Empty where the server has no keys.
    model text NOT NULL,
    replica uuid NOT NULL,
    calls bigint NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cost_usd double precision,
    PRIMARY KEY (month, team, key, model, replica)
);
