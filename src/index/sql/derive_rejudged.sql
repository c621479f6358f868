-- Finds the prompts behind the touched ids, and those of them that have a judgement now.

INSERT OR IGNORE INTO temp.rejudged SELECT i.prompt_id FROM temp.rejudged r CROSS JOIN prompt_ids i ON i.id = r.id
WHERE i.prompt_id != i.id;

INSERT INTO temp.judged SELECT id FROM temp.rejudged r WHERE EXISTS (SELECT 1 FROM judgements WHERE prompt_id = r.id);
