-- Of a prompt's records, the one from the fullest source that read furthest supplies its row, and
-- an original before its copies.
-- Context and reply are most of a ledger, so they are stored once: they move between a record and
-- that row. A new prompt's first record is in `prompts` already, and nearly always stays there.

INSERT OR IGNORE INTO temp.stale
SELECT r.id FROM temp.added r CROSS JOIN prompts p ON p.rowid = r.n CROSS JOIN _projects k ON k.place = r.place
WHERE p.project IS NOT k.project OR EXISTS (SELECT 1 FROM _mailmap WHERE person != r.speaker AND address = lower(r.speaker))
   OR EXISTS (SELECT 1 FROM _changes WHERE target = r.id AND kind = 'speaker');

INSERT OR IGNORE INTO temp.stale
SELECT i.prompt_id FROM temp.stale s CROSS JOIN prompt_ids i ON i.id = s.id WHERE i.prompt_id != i.id;

INSERT INTO temp.moves
SELECT id, now, best FROM (
    SELECT s.id, (SELECT rowid FROM prompts WHERE id = s.id) AS now, (
        SELECT r.n FROM prompt_ids i CROSS JOIN _prompts r ON r.id = i.id
        WHERE i.prompt_id = s.id
        ORDER BY r.rank, EXISTS (SELECT 1 FROM _prompts c WHERE c.id = r.id AND c.copy_of IS NOT NULL),
                 r.steps DESC, r.edition DESC, iif(r.source = 'instructions', r.at, 0),
                 r.copy_of IS NULL, (SELECT path FROM _files WHERE n = r.file), r.n LIMIT 1) AS best
    FROM temp.stale s LIMIT -1)
WHERE now IS NOT best;

UPDATE _prompts SET (context, reply, source_file, cwd, remote, channel, machine, replied_at, ended) = (
    SELECT context, reply, source_file, cwd, remote, channel, machine, replied_at, ended
    FROM prompts WHERE rowid = _prompts.n)
WHERE n IN (SELECT now FROM temp.moves);
DELETE FROM _prompt_words WHERE rowid IN (SELECT now FROM temp.moves);
DELETE FROM prompts WHERE rowid IN (SELECT now FROM temp.moves);

INSERT INTO prompts (rowid, id, at, text_raw, text_clean, context, reply, session, source,
                     source_file, cwd, remote, channel, machine, turn, replied_at, ended)
SELECT r.n, m.id, r.at, r.text_raw, coalesce(r.text_clean, r.text_raw), r.context, r.reply, r.session, r.source,
       r.source_file, r.cwd, r.remote, r.channel, r.machine, r.turn, r.replied_at, r.ended
FROM temp.moves m CROSS JOIN _prompts r ON r.n = m.best;
UPDATE _prompts SET (context, reply, source_file, cwd, remote, channel, machine, replied_at, ended)
    = (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
WHERE n IN (SELECT best FROM temp.moves);

UPDATE prompts SET project = named.project
FROM (SELECT p.rowid AS n, k.project FROM temp.stale s CROSS JOIN prompts p ON p.id = s.id
      CROSS JOIN _prompts r ON r.n = p.rowid CROSS JOIN _projects k ON k.place = r.place
      WHERE p.project IS NOT k.project LIMIT -1) named
WHERE prompts.rowid = named.n;

INSERT OR IGNORE INTO temp.rejudged SELECT id FROM temp.stale UNION ALL SELECT id FROM temp.added;
