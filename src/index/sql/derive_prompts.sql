-- Of a prompt's records, the one from the fullest source that read furthest supplies its row.

INSERT OR IGNORE INTO temp.stale SELECT i.prompt_id FROM temp.stale s CROSS JOIN prompt_ids i ON i.id = s.id;

DELETE FROM _prompt_words WHERE rowid IN (SELECT p.rowid FROM temp.stale s CROSS JOIN prompts p ON p.id = s.id);
DELETE FROM prompts WHERE id IN temp.stale;

-- In the order of the records, so that reading and writing their text is sequential.
WITH best AS MATERIALIZED (
    SELECT s.id, (
        SELECT r.n FROM prompt_ids i CROSS JOIN _prompts r ON r.id = i.id
        WHERE i.prompt_id = s.id
        ORDER BY r.rank, r.steps DESC, (SELECT path FROM _files WHERE n = r.file), r.n LIMIT 1) AS n
    FROM temp.stale s ORDER BY 2 LIMIT -1
)
INSERT INTO prompts (rowid, id, at, text_raw, text_clean, context, reply, project, session, source,
                     source_file, cwd, remote, channel, machine, turn, replied_at, ended)
SELECT r.n, best.id, r.at, r.text_raw, coalesce(r.text_clean, r.text_raw), r.context, r.reply,
       (SELECT project FROM _projects WHERE place = r.place), r.session, r.source,
       r.source_file, r.cwd, r.remote, r.channel, r.machine, r.turn, r.replied_at, r.ended
FROM best CROSS JOIN _prompts r ON r.n = best.n;

INSERT OR IGNORE INTO temp.rejudged SELECT id FROM temp.stale;
