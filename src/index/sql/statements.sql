CREATE INDEX _prompts_written ON prompts (id) WHERE source = 'instructions';

-- Statements of instruction files that an import found gone, and that have not come back since.
CREATE VIEW _vanished AS
SELECT p.id AS prompt_id, d.seq, d.at / 1000 AS at, d.why, d.other AS seen_at
FROM prompts p INDEXED BY _prompts_written CROSS JOIN _decisions d ON d.target = p.id AND d.kind = 'vanished'
WHERE p.source = 'instructions' AND CAST(d.value AS INTEGER) >= (SELECT steps FROM _prompts WHERE n = p.rowid)
  AND d.n = (SELECT n FROM _decisions WHERE target = p.id AND kind = 'vanished'
             ORDER BY CAST(value AS INTEGER) DESC, seq, at, id LIMIT 1);
