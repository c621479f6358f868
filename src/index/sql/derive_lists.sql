-- Queues the touched prompts that have no judgement.

DELETE FROM _queue WHERE prompt_id IN temp.rejudged;

INSERT INTO _queue
SELECT p.id, p.at, p.session, p.turn,
       EXISTS (SELECT 1 FROM prompt_ids k CROSS JOIN _decisions d ON d.target = k.id
               WHERE k.prompt_id = p.id AND d.kind = 'exempt'),
       (SELECT iif(d.kind = 'set_aside', coalesce(d.why, ''), NULL) FROM prompt_ids k CROSS JOIN _decisions d ON d.target = k.id
        WHERE k.prompt_id = p.id AND d.kind IN ('exempt', 'set_aside') ORDER BY d.seq DESC, d.at DESC, d.id DESC LIMIT 1)
FROM temp.rejudged r CROSS JOIN prompts p ON p.id = r.id
WHERE NOT EXISTS (SELECT 1 FROM judgements WHERE prompt_id = r.id);
