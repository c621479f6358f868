-- The rows of `Unsound`.

SELECT 'dangling' AS rule, NULL AS is_error, f.path, j.id AS record, j.id AS anchor, 'prompt' AS field,
       'this judgement has no effect: its prompt ' || j.prompt || ' is not in the ledger' AS message
FROM _judgements j CROSS JOIN _files f ON f.n = j.file
WHERE NOT EXISTS (SELECT 1 FROM prompt_ids WHERE id = j.prompt) AND NOT EXISTS (SELECT 1 FROM _gone WHERE id IN (j.prompt, j.id))

UNION ALL
SELECT iif(i.reason GLOB '*cycle' OR i.reason GLOB '*itself', 'cycle', 'inert'),
       -- An item that a later judgement replaced is there, so the reference is sound.
       iif(i.reason GLOB '*reverted*' AND i.item_id IN (SELECT id FROM _items)
           AND coalesce(i.other_item_id, i.item_id) IN (SELECT id FROM _items), 0, NULL),
       f.path, i.id, i.id, 'item',
       concat_ws(' ', i.item_id, i.change, i.value, i.other_item_id, '(“' || i.about || '”) has no effect:', i.reason)
FROM inert i CROSS JOIN _changes c ON c.id = i.id CROSS JOIN _files f ON f.n = c.file

UNION ALL
SELECT 'dangling', NULL, f.path, d.id, d.id, '',
       d.kind || ' has no effect: ' || concat_ws(' or ', d.target, d.other) || ' is not in the ledger'
FROM _decisions d CROSS JOIN _files f ON f.n = d.file
WHERE CASE
    WHEN d.kind IN ('exempt', 'set_aside') THEN d.target NOT IN (SELECT id FROM prompt_ids) AND d.target NOT IN (SELECT id FROM _gone)
    WHEN d.kind IN ('unlink', 'both_stand', 'confirm')
    THEN d.target NOT IN (SELECT id FROM _items) OR coalesce(d.other, d.target) NOT IN (SELECT id FROM _items)
END

UNION ALL
SELECT 'duplicate-id', 1, f.path, j.id, i.id, '', i.id || ' is the id of more than one item'
FROM (SELECT id FROM items GROUP BY id HAVING count(*) > 1) twice
CROSS JOIN items i ON i.id = twice.id CROSS JOIN _items r ON r.n = i.rowid
CROSS JOIN _judgements j ON j.n = r.judgement CROSS JOIN _files f ON f.n = j.file

-- What `load` refuses. An earlier corpus was imported as it was, under other rules.
UNION ALL
SELECT 'schema', 1, path, record, anchor, field, anchor || CASE field
    WHEN 'items' THEN ' has no items'
    WHEN 'body' THEN ' has a blank body'
    WHEN 'status' THEN ' is dropped without a status_reason'
    ELSE ' has a resolved_to, which only a parameter or a correction can have' END
FROM (SELECT f.path, j.id AS record, coalesce(i.id, j.id) AS anchor, CASE
          WHEN i.id IS NULL THEN 'items'
          WHEN trim(i.body, char(9, 10, 13, 32)) = '' THEN 'body'
          WHEN i.status = 'dropped' AND trim(coalesce(i.status_reason, '')) = '' THEN 'status'
          WHEN i.resolved_to IS NOT NULL AND i.kind NOT IN ('parameter', 'correction') THEN 'resolved_to' END AS field
      FROM _judgements j CROSS JOIN _files f ON f.n = j.file LEFT JOIN _items i ON i.judgement = j.n
      WHERE j.author != 'legacy' AND NOT j.noise)
WHERE field IS NOT NULL
