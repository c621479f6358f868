-- Skills, live and quarantined. The counters are computed from skill_events.
CREATE TABLE skills (
    name           TEXT PRIMARY KEY,
    description    TEXT NOT NULL,
    version        INTEGER NOT NULL,
    uses           INTEGER NOT NULL, -- its hydrated events
    wins           INTEGER NOT NULL,
    losses         INTEGER NOT NULL,
    last_used_at   INTEGER,          -- Unix seconds
    quarantined    INTEGER NOT NULL, -- 1 if it is in quarantine/
    ties           INTEGER NOT NULL,
    cost_saved_usd REAL NOT NULL,    -- saved less burned
    pinned         INTEGER NOT NULL,
    source         TEXT NOT NULL     -- librarian, or imported
);

-- Uses of skills, the outcomes of trials, and what was observed of their known errors.
CREATE TABLE skill_events (
    ts         INTEGER NOT NULL, -- Unix seconds
    run_id     TEXT,
    wave       INTEGER,
    skill_name TEXT NOT NULL,
    event      TEXT NOT NULL,    -- hydrated, read_miss, win, loss, tie, cost_saved, cost_burned, ran_program or met_error
    value      REAL,             -- US dollars, for the two events of cost
    notes      TEXT,
    id         TEXT PRIMARY KEY
);
CREATE INDEX _skill_events_by_skill ON skill_events (skill_name, event, ts, value);

CREATE TABLE _skill_files (
    file INTEGER PRIMARY KEY, name TEXT NOT NULL, quarantined INTEGER NOT NULL, description TEXT,
    version INTEGER, pinned INTEGER, source TEXT, text TEXT, knows_errors INTEGER NOT NULL
);
CREATE INDEX _skill_files_by_name ON _skill_files (name, quarantined);

-- The triggers of live skills, as their terms with a space on each side, so that a hook stems none.
CREATE TABLE _skill_triggers (file INTEGER NOT NULL, terms TEXT NOT NULL, PRIMARY KEY (file, terms)) WITHOUT ROWID;

-- Its rowid is the file. Only live skills are in it.
CREATE VIRTUAL TABLE _skill_words USING fts5 (name, about, body, tokenize = 'porter unicode61 remove_diacritics 2');

CREATE TABLE _events (file INTEGER NOT NULL, ts, run_id, wave, skill_name, event, value, notes, id TEXT NOT NULL);
CREATE INDEX _events_of_file ON _events (file);
CREATE INDEX _events_of_id ON _events (id);

-- `record` is JSON, and `at` is in milliseconds.
CREATE TABLE _runs (file INTEGER NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL, seq, at, record TEXT NOT NULL);
CREATE INDEX _runs_of_file ON _runs (file);

-- What the files that were just added or removed bear on. Empty between transactions.
CREATE TABLE _skills_stale (kind TEXT, key TEXT, PRIMARY KEY (kind, key)) WITHOUT ROWID;
