-- A prompt is the first claimant's, else that of its earliest record which names a speaker. A new
-- prompt's row has its record's speaker already, which nearly always stays. A statement of an
-- instruction file loses its speaker when it is committed.

UPDATE prompts SET speaker = coalesce(
    (SELECT d.value FROM prompt_ids k CROSS JOIN _decisions d ON d.target = k.id AND d.kind = 'speaker'
     WHERE k.prompt_id = prompts.id ORDER BY d.seq, d.at, d.id LIMIT 1),
    (SELECT r.speaker FROM prompt_ids k CROSS JOIN _prompts r ON r.id = k.id
     WHERE k.prompt_id = prompts.id AND r.speaker IS NOT NULL AND (r.source != 'instructions' OR r.n = prompts.rowid)
     ORDER BY r.rank, r.steps, r.speaker LIMIT 1))
WHERE id IN temp.stale;

UPDATE prompts SET speaker = (SELECT person FROM _mailmap WHERE address = lower(speaker))
WHERE id IN temp.stale AND lower(speaker) IN (SELECT address FROM _mailmap);
