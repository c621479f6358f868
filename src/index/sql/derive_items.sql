-- Picks each touched prompt's judgement, and copies its items.

INSERT OR IGNORE INTO temp.rejudged SELECT i.prompt_id FROM temp.rejudged r CROSS JOIN prompt_ids i ON i.id = r.id
WHERE i.prompt_id != i.id;

UPDATE prompts SET text_clean = (SELECT coalesce(text_clean, text_raw) FROM _prompts WHERE n = prompts.rowid)
WHERE id IN (SELECT j.prompt_id FROM temp.rejudged r CROSS JOIN judgements j ON j.prompt_id = r.id)
  AND text_clean != (SELECT coalesce(text_clean, text_raw) FROM _prompts WHERE n = prompts.rowid);

INSERT OR IGNORE INTO temp.stale_items SELECT i.id FROM temp.rejudged r CROSS JOIN items i ON i.prompt_id = r.id;
DELETE FROM _item_words WHERE rowid IN (SELECT i.rowid FROM temp.rejudged r CROSS JOIN items i ON i.prompt_id = r.id);
DELETE FROM items WHERE prompt_id IN temp.rejudged;
DELETE FROM judgements WHERE prompt_id IN temp.rejudged;
DELETE FROM _rules WHERE prompt_id IN temp.rejudged;
DELETE FROM _queue WHERE prompt_id IN temp.rejudged;

-- Keyed by record, so that what follows reads and writes its tables from start to end.
INSERT INTO temp.counted
SELECT c.n, c.prompt_id, c.id, c.replaces FROM temp.rejudged r CROSS JOIN _counted c ON c.prompt_id = r.id;

DELETE FROM temp.counted WHERE (prompt_id, id) IN (
    SELECT c.prompt_id, replaced.value FROM temp.counted c, json_each(c.replaces) replaced WHERE c.replaces IS NOT NULL);

-- Of several, a real judgement wins, then the earliest, then by id.
DELETE FROM temp.counted WHERE n IN (
    SELECT n FROM (
        SELECT j.n, row_number() OVER (PARTITION BY c.prompt_id
            ORDER BY j.noise, j.at, j.id, (SELECT path FROM _files WHERE n = j.file), j.n) AS nth
        FROM temp.counted c CROSS JOIN _judgements j ON j.n = c.n
        WHERE c.prompt_id IN (SELECT prompt_id FROM temp.counted GROUP BY 1 HAVING count(*) > 1))
    WHERE nth > 1);

INSERT INTO judgements (rowid, prompt_id, id, judged_at, judged_by, run_id, noise, excludes)
SELECT j.n, c.prompt_id, j.id, j.at / 1000, j.author, j.run, j.noise, j.excludes
FROM temp.counted c CROSS JOIN _judgements j ON j.n = c.n;

UPDATE prompts SET text_clean = cleaned.text
FROM (SELECT c.prompt_id, j.text_clean AS text FROM temp.counted c CROSS JOIN _judgements j ON j.n = c.n
      WHERE j.text_clean IS NOT NULL LIMIT -1) cleaned
WHERE prompts.id = cleaned.prompt_id;

INSERT INTO items (rowid, id, prompt_id, kind, body, weight, status, status_reason, resolved_to, topic,
                   quote, scope, acked_at, judged_by, run_id, position, suggested_global)
SELECT i.n, i.id, j.prompt_id, i.kind, i.body, i.weight, i.status, i.status_reason, i.resolved_to, i.topic,
       i.quote, i.scope, i.acked_at, j.judged_by, j.run_id, i.position, i.suggested_global
FROM judgements j CROSS JOIN _items i ON i.judgement = j.rowid
WHERE j.rowid IN (SELECT n FROM temp.counted);

-- Only an item that some change or link points at needs more work.
INSERT OR IGNORE INTO temp.stale_items
SELECT i.id FROM temp.counted c CROSS JOIN _items i ON i.judgement = c.n
WHERE EXISTS (SELECT 1 FROM _changes WHERE target = i.id) OR EXISTS (SELECT 1 FROM _changes WHERE other = i.id);

UPDATE items SET
    weight = coalesce((SELECT value FROM _decisions WHERE target = items.id AND kind = 'weight'
                       ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1), weight),
    scope = coalesce((SELECT value FROM _decisions WHERE target = items.id AND kind = 'scope'
                      ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1), scope),
    body = coalesce((SELECT value FROM _decisions WHERE target = items.id AND kind = 'wording'
                     ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1), body)
WHERE id IN temp.stale_items;

UPDATE items SET (status, status_reason, acked_at, marked_by) = (
    SELECT value, why, iif(value = 'open', NULL, at / 1000), author FROM _decisions
    WHERE target = items.id AND kind = 'status' ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1)
WHERE id IN temp.stale_items AND EXISTS (SELECT 1 FROM _decisions WHERE target = items.id AND kind = 'status');

INSERT INTO _rules (prompt_id, item, item_id, weight, scope, project, at)
SELECT i.prompt_id, i.rowid, i.id, i.weight, i.scope, p.project, p.at
FROM temp.counted c CROSS JOIN _items r ON r.judgement = c.n CROSS JOIN items i ON i.rowid = r.n
CROSS JOIN prompts p ON p.id = c.prompt_id
WHERE i.kind = 'parameter' AND i.weight != 'retracted' AND i.status NOT IN ('dropped', 'needs_review');

INSERT INTO _queue
SELECT p.id, p.at, p.session, p.turn,
       EXISTS (SELECT 1 FROM prompt_ids k CROSS JOIN _decisions d ON d.target = k.id
               WHERE k.prompt_id = p.id AND d.kind = 'exempt'),
       (SELECT iif(d.kind = 'set_aside', coalesce(d.why, ''), NULL) FROM prompt_ids k CROSS JOIN _decisions d ON d.target = k.id
        WHERE k.prompt_id = p.id AND d.kind IN ('exempt', 'set_aside') ORDER BY d.seq DESC, d.at DESC, d.id DESC LIMIT 1)
FROM temp.rejudged r CROSS JOIN prompts p ON p.id = r.id
WHERE NOT EXISTS (SELECT 1 FROM judgements WHERE prompt_id = r.id);

DELETE FROM inert WHERE item_id IN temp.stale_items AND other_item_id IS NULL;

INSERT OR IGNORE INTO inert
SELECT d.id, d.kind, d.target, NULL, d.value, d.about, 'its item was reverted or replaced'
FROM temp.stale_items s CROSS JOIN _decisions d ON d.target = s.id
WHERE d.kind IN ('status', 'weight', 'scope', 'wording') AND NOT EXISTS (SELECT 1 FROM items WHERE id = s.id);
