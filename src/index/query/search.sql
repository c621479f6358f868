WITH meant AS MATERIALIZED (
    SELECT i.rowid AS item, i.prompt_id, i.weight, i.scope, f.fate, w.rank AS score
    FROM _item_words(:words) w CROSS JOIN items i ON i.rowid = w.rowid CROSS JOIN _fates f ON f.item = i.rowid
), said AS MATERIALIZED (
    SELECT p.id, w.rank AS score, (
        SELECT f.item FROM _fates f CROSS JOIN _fate_ranks USING (fate)
        WHERE f.prompt_id = p.id ORDER BY rank, f.position LIMIT 1) AS led_to
    FROM _prompt_words(:words) w CROSS JOIN prompts p ON p.rowid = w.rowid
    WHERE p.id NOT IN (SELECT prompt_id FROM meant)
), hits AS (
    SELECT *, NULL AS led_to FROM meant
    UNION ALL SELECT NULL, id, NULL, NULL, coalesce((SELECT fate FROM _fates WHERE item = led_to), 'unjudged'), score, led_to FROM said
), page AS MATERIALIZED (
    SELECT h.item, h.prompt_id, h.fate, h.led_to
    FROM hits h CROSS JOIN _fate_ranks k ON k.fate = h.fate CROSS JOIN prompts p ON p.id = h.prompt_id
    WHERE (:project IS NULL OR p.project = :project OR h.scope = 'global') AND (:weight IS NULL OR h.weight = :weight)
      AND (h.scope IS NOT 'global' OR :everyone OR coalesce(p.speaker, :me) IS :me)
      AND (h.item IS NOT NULL OR :everyone OR coalesce(p.speaker, :me) IS :me
           OR (SELECT scope FROM items WHERE rowid = h.led_to) IS NOT 'global')
      AND (:since IS NULL OR p.at >= :since) AND (:until IS NULL OR p.at <= :until)
      AND (:breadth != 'kept' OR h.fate != 'dropped')
      -- A rule is one hit, by the newest of its sayings that match.
      AND (:breadth = 'everything' OR k.rank > 1 OR NOT EXISTS (
          SELECT 1 FROM _rules own CROSS JOIN _rules newer ON newer.reach = own.reach AND newer.meaning = own.meaning
          WHERE own.item = h.item AND newer.superseded = 0 AND coalesce(newer.owner = own.owner, 1)
            AND newer.said > own.said AND newer.weight <= own.weight
            AND newer.weight = coalesce(:weight, newer.weight) AND newer.at <= coalesce(:until, newer.at)
            AND +newer.item IN (SELECT item FROM meant)))
    -- In a long prompt, the words may have nothing to do with what it led to.
    ORDER BY iif(h.item IS NULL AND k.rank < 3 AND octet_length(p.text_raw) > 200, 3, k.rank), h.item IS NULL, h.score, p.at DESC, p.id, (SELECT position FROM items WHERE rowid = h.item)
    LIMIT coalesce(:limit, -1) OFFSET :offset
)
SELECT coalesce(i.id, p.id) AS id, p.id AS prompt_id, i.kind, i.class, i.body, i.weight, i.status, page.fate,
       i.id IS NOT NULL AND page.fate IN ('live', 'later_differs') AS live,
       EXISTS (SELECT 1 FROM judgements WHERE prompt_id = p.id AND excludes) AS excluded, led.id AS led_to,
       iif(page.fate = 'superseded', (SELECT min(by_item_id) FROM superseded WHERE item_id = coalesce(i.id, led.id)), NULL) AS superseded_by,
       p.project, p.at, p.text_raw, p.speaker
FROM page CROSS JOIN prompts p ON p.id = page.prompt_id
LEFT JOIN items i ON i.rowid = page.item LEFT JOIN items led ON led.rowid = page.led_to
