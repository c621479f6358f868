-- What one catch-up has to derive again. Everything else is left as it is.

-- Ids whose prompt records came or went, with the hash of their words.
CREATE TEMP TABLE IF NOT EXISTS said (id TEXT, words INTEGER, PRIMARY KEY (id, words)) WITHOUT ROWID;
-- Ids that a change which came or went points at.
CREATE TEMP TABLE IF NOT EXISTS targets (id TEXT, kind TEXT, PRIMARY KEY (id, kind)) WITHOUT ROWID;
-- Prompts whose row is derived again, and those whose judgement and items are.
CREATE TEMP TABLE IF NOT EXISTS stale (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE IF NOT EXISTS rejudged (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TEMP TABLE IF NOT EXISTS stale_items (id TEXT PRIMARY KEY) WITHOUT ROWID;
-- Prompts whose row is to come from another record.
CREATE TEMP TABLE IF NOT EXISTS moves (id TEXT, now INTEGER, best INTEGER);
CREATE TEMP TABLE IF NOT EXISTS counted (n INTEGER PRIMARY KEY, prompt_id TEXT, id TEXT, replaces TEXT);
