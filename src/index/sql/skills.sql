-- Skills, live and quarantined.
CREATE TABLE skills (
    name         TEXT NOT NULL,
    description  TEXT NOT NULL,
    version      INTEGER NOT NULL,
    uses         INTEGER NOT NULL,
    wins         INTEGER NOT NULL,
    losses       INTEGER NOT NULL,
    last_used_at TEXT,
    quarantined  INTEGER NOT NULL
);

-- Uses of skills, and the outcomes of trials.
CREATE TABLE skill_events (ts TEXT NOT NULL, run_id TEXT, wave INTEGER, skill_name TEXT NOT NULL, event TEXT NOT NULL, value REAL, notes TEXT);
