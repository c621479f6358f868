-- The records of each committed file, as they are. Names that start with `_` are not public.
-- Ids are hashes, so each index on one costs a page of its own for every record that a commit adds.

CREATE TABLE _meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE _files (n INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE);

-- The columns from `context` on are null while the record is the one in `prompts`.
CREATE TABLE _prompts (
    n INTEGER PRIMARY KEY, file INTEGER NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL,
    rank INTEGER NOT NULL, steps INTEGER NOT NULL, words INTEGER NOT NULL, place TEXT NOT NULL,
    session TEXT, turn, source TEXT, text_raw TEXT, text_clean TEXT, copy_of TEXT, edition INTEGER, speaker TEXT,
    context TEXT, reply TEXT, source_file TEXT, cwd TEXT, remote TEXT, channel TEXT, machine TEXT, replied_at, ended
);
CREATE INDEX _prompts_of_file ON _prompts (file);
CREATE INDEX _prompts_of_id ON _prompts (id, rank, steps, file);
CREATE INDEX _prompts_of_words ON _prompts (words, rank);
CREATE INDEX _prompts_copied ON _prompts (words) WHERE copy_of IS NOT NULL;
CREATE INDEX _prompts_of_time ON _prompts (at);
CREATE INDEX _prompts_with_gaps ON _prompts (at, words) WHERE rank > 0 AND instr(text_raw, '[Pasted text #');

CREATE TABLE _mailmap (address TEXT PRIMARY KEY, person TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE _places (file INTEGER, place TEXT, PRIMARY KEY (file, place)) WITHOUT ROWID;

CREATE TABLE _judgements (
    n INTEGER PRIMARY KEY, file INTEGER NOT NULL, id TEXT NOT NULL, prompt TEXT NOT NULL,
    at INTEGER NOT NULL, author TEXT, run TEXT, noise, excludes, replaces TEXT, text_clean TEXT
);
CREATE INDEX _judgements_of_file ON _judgements (file);
CREATE INDEX _judgements_of_prompt ON _judgements (prompt);

CREATE TABLE _items (
    n INTEGER PRIMARY KEY, judgement INTEGER NOT NULL, id TEXT NOT NULL, position,
    kind TEXT, body TEXT, weight TEXT, status TEXT, status_reason TEXT, resolved_to TEXT, topic TEXT,
    quote TEXT, scope TEXT, suggested_global, acked_at, class TEXT, broken_by TEXT
);
CREATE INDEX _items_of_judgement ON _items (judgement);

CREATE TABLE _closings (
    file INTEGER NOT NULL, judgement INTEGER NOT NULL, prompt TEXT NOT NULL, item TEXT NOT NULL,
    status TEXT NOT NULL, evidence TEXT NOT NULL, vetoed INTEGER NOT NULL
);
CREATE INDEX _closings_of_file ON _closings (file);
CREATE INDEX _closings_of_prompt ON _closings (prompt);
CREATE INDEX _closings_of_item ON _closings (item);

-- Changes and links, with a row for each thing that one points at. `at` is in milliseconds here.
CREATE TABLE _changes (
    file INTEGER NOT NULL, id TEXT NOT NULL, seq INTEGER NOT NULL, at INTEGER NOT NULL,
    kind TEXT NOT NULL, target TEXT NOT NULL, value TEXT, other TEXT, author TEXT, why TEXT, about TEXT
);
CREATE INDEX _changes_of_file ON _changes (file);
CREATE INDEX _changes_of_id ON _changes (id);
CREATE INDEX _changes_of_target ON _changes (target, kind);
CREATE INDEX _changes_of_other ON _changes (other) WHERE other IS NOT NULL;
CREATE INDEX _changes_of_queue ON _changes (target) WHERE kind IN ('exempt', 'set_aside');
CREATE INDEX _changes_of_seq ON _changes (seq);

-- What import has already read, by size and time. Losing it costs only a second reading.
CREATE TABLE _seen (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, tally TEXT NOT NULL) WITHOUT ROWID;

-- The changes and links that were not undone.
CREATE VIEW _decisions AS
SELECT c.*, c.rowid AS n FROM _changes c
WHERE c.kind IN ('undone', 'purged')
   OR NOT EXISTS (SELECT 1 FROM _changes u WHERE u.target = c.id AND u.kind = 'undone');

-- Ids of records that count as absent, and that no operation writes again.
CREATE VIEW _gone AS SELECT target AS id, kind FROM _changes WHERE kind IN ('undone', 'purged');

-- The judgements that were neither undone nor vetoed.
CREATE VIEW _counted AS
SELECT i.prompt_id, j.* FROM prompt_ids i CROSS JOIN _judgements j ON j.prompt = i.id
WHERE NOT EXISTS (SELECT 1 FROM _gone WHERE id = j.id)
  AND NOT (j.excludes AND EXISTS (SELECT 1 FROM _decisions WHERE target = j.id AND kind = 'veto'))
  AND NOT (j.noise AND EXISTS (
      SELECT 1 FROM prompt_ids k CROSS JOIN _decisions d ON d.target = k.id
      WHERE k.prompt_id = i.prompt_id AND d.kind = 'exempt'));
