-- Adds the reasons that rest on no words to those that doubts.rs found.

INSERT INTO _doubts
SELECT item, reasons FROM (
    SELECT i.item, concat_ws('; ',
        iif(i.suggested_global AND i.kind = 'parameter' AND i.scope = 'project' AND i.weight != 'retracted' AND i.status != 'dropped'
            AND NOT EXISTS (SELECT 1 FROM _decisions WHERE target = i.id AND kind IN ('scope', 'confirm')),
            'the judge suggests that it is global', NULL),
        iif(i.status = 'needs_review', 'marked for review' || coalesce(': ' || i.status_reason, ''), NULL)) AS reasons
    FROM temp.entered i WHERE i.suggested_global OR i.status = 'needs_review')
WHERE reasons != ''
ON CONFLICT DO UPDATE SET reasons = reasons || '; ' || excluded.reasons;
