-- Finds the prompts that changes point at, by way of other changes, items and judgements.

INSERT OR IGNORE INTO temp.targets
SELECT c.target, c.kind FROM temp.targets t CROSS JOIN _changes c ON c.id = t.id WHERE t.kind = 'undone';

INSERT OR IGNORE INTO temp.said
SELECT p.id, p.words FROM temp.targets t CROSS JOIN _prompts p ON p.id = t.id WHERE t.kind IN ('undone', 'purged');

INSERT OR IGNORE INTO temp.rejudged
SELECT i.prompt_id FROM temp.targets t CROSS JOIN items i ON i.id = t.id
UNION ALL SELECT j.prompt FROM temp.targets t CROSS JOIN _judgements j ON j.id = t.id
UNION ALL SELECT id FROM temp.targets WHERE kind IN ('exempt', 'set_aside');

INSERT OR IGNORE INTO temp.stale_items SELECT id FROM temp.targets;
