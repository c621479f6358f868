-- Gives each touched id, and those that were folded with it, a prompt of its own. fold.rs joins them again.

INSERT OR IGNORE INTO temp.stale SELECT id FROM temp.said;

INSERT OR IGNORE INTO temp.stale
SELECT k.id FROM temp.said s CROSS JOIN prompt_ids i ON i.id = s.id CROSS JOIN prompt_ids k ON k.prompt_id = i.prompt_id;

DELETE FROM prompt_ids WHERE id IN temp.stale;

INSERT INTO prompt_ids
SELECT s.id, s.id FROM temp.stale s
WHERE EXISTS (SELECT 1 FROM _prompts WHERE id = s.id) AND NOT EXISTS (SELECT 1 FROM _gone WHERE id = s.id);
