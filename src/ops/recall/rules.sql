-- The live rules of the project ?1 and the global ones. Each arm is one range of an index, so the
-- work depends on how many such rules there are, not on the size of the ledger.
WITH live AS (
    SELECT item, at FROM _rules
    WHERE superseded = 0 AND weight IN ('hard', 'preference') AND scope = 'global'
    UNION ALL
    SELECT item, at FROM _rules
    WHERE superseded = 0 AND weight IN ('hard', 'preference') AND scope = 'project' AND project = ?1
)
SELECT i.id, i.body, i.weight, i.scope, i.resolved_to, i.topic, r.at, i.prompt_id, i.position
FROM live r CROSS JOIN items i ON i.rowid = r.item
