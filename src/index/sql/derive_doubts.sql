-- Adds the reasons that rest on no words to those that doubts.rs found.

INSERT INTO _doubts
SELECT item, reasons FROM (
    SELECT i.rowid AS item, concat_ws('; ',
        iif(i.suggested_global AND i.kind = 'parameter' AND i.scope = 'project' AND i.weight != 'retracted' AND i.status != 'dropped'
            AND NOT EXISTS (SELECT 1 FROM _decisions WHERE target = i.id AND kind IN ('scope', 'confirm')),
            'the judge suggests that it is global', NULL),
        iif(i.status = 'needs_review', 'marked for review' || coalesce(': ' || i.status_reason, ''), NULL)) AS reasons
    FROM temp.counted c CROSS JOIN _items r ON r.judgement = c.n CROSS JOIN items i ON i.rowid = r.n
    WHERE (r.suggested_global OR r.status = 'needs_review' OR r.id IN temp.stale_items))
WHERE reasons != ''
ON CONFLICT DO UPDATE SET reasons = reasons || '; ' || excluded.reasons;
