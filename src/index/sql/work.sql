-- What one catch-up has to derive again. Everything else is left as it is.

-- The highest number of any record beforehand, and the prompt records that came since.
CREATE TEMP TABLE IF NOT EXISTS start (n INTEGER);
CREATE TEMP VIEW IF NOT EXISTS added AS SELECT * FROM _prompts WHERE n > (SELECT n FROM temp.start);
-- Known ids whose prompt records came or went, with the hash of their words.
CREATE TEMP TABLE IF NOT EXISTS said (id TEXT, words INTEGER, PRIMARY KEY (id, words)) WITHOUT ROWID;
CREATE TEMP VIEW IF NOT EXISTS touched AS SELECT id, words FROM temp.said UNION ALL SELECT id, words FROM temp.added;
-- Ids that a change which came or went points at.
CREATE TEMP TABLE IF NOT EXISTS targets (id TEXT, kind TEXT, PRIMARY KEY (id, kind)) WITHOUT ROWID;
-- Prompts whose row is derived again, and those whose judgement and items are.
CREATE TEMP TABLE IF NOT EXISTS stale (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE IF NOT EXISTS rejudged (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE IF NOT EXISTS judged (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE IF NOT EXISTS stale_items (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE IF NOT EXISTS forgotten (item INTEGER PRIMARY KEY);
-- Prompts whose row is to come from another record.
CREATE TEMP TABLE IF NOT EXISTS moves (id TEXT, now INTEGER, best INTEGER);
CREATE TEMP TABLE IF NOT EXISTS counted (n INTEGER PRIMARY KEY, prompt_id TEXT, id TEXT, replaces TEXT);
-- The items of those judgements, by rising rowid.
CREATE TEMP VIEW IF NOT EXISTS entered AS
SELECT i.rowid AS item, i.* FROM temp.counted c CROSS JOIN _items r ON r.judgement = c.n CROSS JOIN items i ON i.rowid = r.n
WHERE c.n <= (SELECT n FROM temp.start)
UNION ALL SELECT rowid, * FROM items WHERE rowid > (SELECT n FROM temp.start);
-- Rules that gained or lost a saying.
CREATE TEMP TABLE IF NOT EXISTS meanings (reach TEXT, meaning TEXT, PRIMARY KEY (reach, meaning)) WITHOUT ROWID;

INSERT INTO temp.start
SELECT max(n) FROM (SELECT max(n) AS n FROM _prompts
    UNION ALL SELECT max(n) FROM _judgements UNION ALL SELECT max(n) FROM _items UNION ALL SELECT 0);
