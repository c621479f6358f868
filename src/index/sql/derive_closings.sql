-- Closes the touched items that a standing judgement closes. Of several, the earliest said counts.
-- The person's own marks are applied afterwards, so they win.

UPDATE items SET (status, status_reason, closed_by) = (first.status, first.evidence, first.prompt_id)
FROM (SELECT i.rowid AS n, c.status, c.evidence, j.prompt_id,
             row_number() OVER (PARTITION BY i.rowid ORDER BY p.at, p.turn, p.id, c.rowid) AS nth
      FROM temp.counted t CROSS JOIN _items r ON r.judgement = t.n CROSS JOIN _closings c ON c.item = r.id
      CROSS JOIN items i ON i.rowid = r.n
      CROSS JOIN judgements j ON j.rowid = c.judgement CROSS JOIN prompts p ON p.id = j.prompt_id
      WHERE NOT c.vetoed AND i.kind != 'parameter' AND i.status IN ('open', 'acknowledged')) first
WHERE items.rowid = first.n AND first.nth = 1;
