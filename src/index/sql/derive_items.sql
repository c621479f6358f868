-- Picks each touched prompt's judgement, and copies its items.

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
                   quote, scope, acked_at, judged_by, run_id, position, suggested_global, class, broken_by)
SELECT i.n, i.id, j.prompt_id, i.kind, i.body, i.weight, i.status, i.status_reason, i.resolved_to, i.topic,
       i.quote, i.scope, i.acked_at, j.judged_by, j.run_id, i.position, i.suggested_global, i.class, i.broken_by
FROM temp.counted c CROSS JOIN judgements j ON j.rowid = c.n CROSS JOIN _items i ON i.judgement = c.n;

-- Only an item that some change or link points at needs more work.
INSERT OR IGNORE INTO temp.stale_items
SELECT i.id FROM temp.counted c CROSS JOIN _items i ON i.judgement = c.n
WHERE EXISTS (SELECT 1 FROM _changes)
  AND (EXISTS (SELECT 1 FROM _changes WHERE target = i.id) OR EXISTS (SELECT 1 FROM _changes WHERE other = i.id));
