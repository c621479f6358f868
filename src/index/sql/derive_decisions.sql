-- Applies the person's decisions to the touched items, and notes those that lost their item.

UPDATE items SET
    weight = coalesce((SELECT value FROM _decisions WHERE target = items.id AND kind = 'weight'
                       ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1), weight),
    scope = coalesce((SELECT value FROM _decisions WHERE target = items.id AND kind = 'scope'
                      ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1), scope),
    body = coalesce((SELECT value FROM _decisions WHERE target = items.id AND kind = 'wording'
                     ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1), body),
    broken_by = nullif(coalesce((SELECT value FROM _decisions WHERE target = items.id AND kind = 'patterns'
                                 ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1), broken_by), '[]')
WHERE id IN temp.stale_items;

UPDATE items SET (status, status_reason, acked_at, marked_by, closed_by) = (
    SELECT value, why, iif(value = 'open', NULL, at / 1000), author, NULL FROM _decisions
    WHERE target = items.id AND kind = 'status' ORDER BY seq DESC, at DESC, id DESC, value LIMIT 1)
WHERE id IN temp.stale_items AND EXISTS (SELECT 1 FROM _decisions WHERE target = items.id AND kind = 'status');

DELETE FROM inert WHERE item_id IN temp.stale_items AND other_item_id IS NULL;

INSERT OR IGNORE INTO inert
SELECT d.id, d.kind, d.target, NULL, d.value, d.about, 'its item was reverted or replaced'
FROM temp.stale_items s CROSS JOIN _decisions d ON d.target = s.id
WHERE d.kind IN ('status', 'weight', 'scope', 'wording', 'patterns') AND NOT EXISTS (SELECT 1 FROM items WHERE id = s.id);
