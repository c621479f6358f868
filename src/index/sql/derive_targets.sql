-- Finds the prompts that changes point at, by way of other changes, items and judgements.

INSERT OR IGNORE INTO temp.targets
SELECT c.target, c.kind FROM temp.targets t CROSS JOIN _changes c ON c.id = t.id WHERE t.kind = 'undone';

INSERT OR IGNORE INTO temp.said
SELECT p.id, p.words FROM temp.targets t CROSS JOIN _prompts p ON p.id = t.id WHERE t.kind IN ('undone', 'purged', 'speaker');

INSERT OR IGNORE INTO temp.rejudged
SELECT i.prompt_id FROM temp.targets t CROSS JOIN items i ON i.id = t.id
UNION ALL SELECT id FROM temp.targets WHERE kind IN ('exempt', 'set_aside', 'vanished');

-- This reads every judgement, so it is done only for the few changes that can point at one.
INSERT OR IGNORE INTO temp.rejudged
SELECT j.prompt FROM (SELECT 1 FROM temp.targets WHERE kind IN ('undone', 'purged', 'veto') LIMIT 1)
CROSS JOIN _judgements j WHERE j.id IN (SELECT id FROM temp.targets);

INSERT OR IGNORE INTO temp.stale_items SELECT id FROM temp.targets WHERE kind != 'undone';
