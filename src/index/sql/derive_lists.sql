-- Queues the touched prompts that have no judgement.

DELETE FROM _queue WHERE prompt_id IN temp.rejudged;

INSERT INTO _queue
SELECT p.id, p.at, p.session, p.turn, 0, NULL
FROM temp.rejudged r CROSS JOIN prompts p INDEXED BY _prompts_brief ON p.id = r.id
WHERE NOT EXISTS (SELECT 1 FROM judgements WHERE prompt_id = r.id);

UPDATE _queue SET
    exempt = EXISTS (SELECT 1 FROM prompt_ids k CROSS JOIN _decisions d ON d.target = k.id
                     WHERE k.prompt_id = _queue.prompt_id AND d.kind = 'exempt'),
    set_aside = (SELECT iif(d.kind = 'set_aside', coalesce(d.why, ''), NULL) FROM prompt_ids k CROSS JOIN _decisions d ON d.target = k.id
                 WHERE k.prompt_id = _queue.prompt_id AND d.kind IN ('exempt', 'set_aside') ORDER BY d.seq DESC, d.at DESC, d.id DESC LIMIT 1)
WHERE prompt_id IN (SELECT k.prompt_id FROM _changes c INDEXED BY _changes_of_queue CROSS JOIN prompt_ids k ON k.id = c.target
                    WHERE c.kind IN ('exempt', 'set_aside') AND k.prompt_id IN temp.rejudged);
