-- Studies that were stored when the rules alone were the default
-- depends: 0005_mlflow_copies

-- migrate: apply

-- A study may hold \u0000, which jsonb refuses, so it is edited as text. Every study has `analysis`, and
-- nothing after it can hold that name unescaped. `opening` is the position of its brace.
WITH texts AS (
    SELECT run, encode(study, 'escape') AS study FROM studies JOIN runs ON key = run WHERE kind = 'content'
), found AS (
    SELECT run, study, length(study) + 1 - nullif(strpos(reverse(study), reverse('"analysis":{')), 0) AS opening
    FROM texts
)
UPDATE studies SET study = decode(
    left(found.study, opening) || '"checker":"lexical"'
        || CASE WHEN substr(found.study, opening + 1, 1) = '}' THEN '' ELSE ',' END
        || substr(found.study, opening + 1),
    'escape'
)
FROM found WHERE studies.run = found.run AND strpos(substr(found.study, opening), '"checker":') = 0;

-- migrate: rollback
