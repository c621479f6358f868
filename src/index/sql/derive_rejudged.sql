-- Finds the prompts behind the touched ids, and those of them that have a judgement now.

INSERT OR IGNORE INTO temp.rejudged SELECT i.prompt_id FROM temp.rejudged r CROSS JOIN prompt_ids i ON i.id = r.id
WHERE i.prompt_id != i.id;

-- What a touched prompt closes is derived again with it.
INSERT OR IGNORE INTO temp.rejudged
SELECT i.prompt_id FROM (SELECT 1 FROM _closings LIMIT 1)
CROSS JOIN (SELECT id FROM temp.rejudged
            UNION ALL SELECT k.id FROM temp.rejudged r CROSS JOIN prompt_ids k ON k.prompt_id = r.id LIMIT -1) r
CROSS JOIN _closings c ON c.prompt = r.id CROSS JOIN items i ON i.id = c.item;

INSERT INTO temp.judged SELECT id FROM temp.rejudged r WHERE EXISTS (SELECT 1 FROM judgements WHERE prompt_id = r.id);
