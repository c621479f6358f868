-- The state of the ledger. Each table is derived from the records in records.sql.
-- In prompts, judgements and items, a rowid is the number of the record that the row came from.

-- What was said.
CREATE TABLE prompts (
    id          TEXT PRIMARY KEY,
    at          INTEGER NOT NULL, -- Unix seconds
    text_raw    TEXT NOT NULL,    -- the words as typed, but for secrets
    text_clean  TEXT NOT NULL,    -- a tidied reading
    context     TEXT NOT NULL,    -- the end of the agent's previous message
    reply       TEXT,             -- the end of what the agent said and did next
    project     TEXT,             -- an alias, else the remote, else the path
    session     TEXT NOT NULL,    -- the conversation
    source      TEXT NOT NULL,    -- the program that it was said to
    source_file TEXT NOT NULL,
    cwd         TEXT,
    remote      TEXT,
    channel     TEXT,             -- answer, rejection, queued or command; null for a typed message
    machine     TEXT,             -- why the source says that a machine wrote it
    turn        INTEGER NOT NULL, -- its position in the conversation
    replied_at  INTEGER,          -- when the agent last added to the reply
    ended       INTEGER NOT NULL, -- 1 if the source says that the agent finished its reply
    speaker     TEXT              -- who said it, by way of .mailmap; null is everyone
);
CREATE INDEX _prompts_by_speaker ON prompts (speaker) WHERE speaker IS NOT NULL;
CREATE INDEX _prompts_by_session ON prompts (session, at, turn);
CREATE INDEX _prompts_by_project ON prompts (project, at);
CREATE INDEX _prompts_brief ON prompts (id, at, turn, project, session);

-- Every id that a prompt is known under.
CREATE TABLE prompt_ids (
    id        TEXT PRIMARY KEY,
    prompt_id TEXT NOT NULL -- the id that it has in `prompts`
) WITHOUT ROWID;
CREATE INDEX _prompt_ids_by_prompt ON prompt_ids (prompt_id);

-- The judgement that stands for each judged prompt.
CREATE TABLE judgements (
    prompt_id TEXT PRIMARY KEY,
    id        TEXT NOT NULL,
    judged_at INTEGER NOT NULL,
    judged_by TEXT NOT NULL,
    run_id    TEXT,
    noise     INTEGER NOT NULL, -- 1 if the noise pass made it
    excludes  INTEGER NOT NULL  -- 1 if it drops the whole prompt
);

-- What was meant, with every later decision applied.
CREATE TABLE items (
    id               TEXT NOT NULL,
    prompt_id        TEXT NOT NULL,
    kind             TEXT NOT NULL,    -- parameter, question, directive, thought or correction
    body             TEXT NOT NULL,
    weight           TEXT NOT NULL,    -- hard, preference or retracted
    status           TEXT NOT NULL,    -- open, acknowledged, acted, resolved, dropped or needs_review
    status_reason    TEXT,
    resolved_to      TEXT,             -- key=value, on what constrains
    topic            TEXT,
    quote            TEXT,             -- the words of the prompt that it rests on
    scope            TEXT NOT NULL,    -- project or global
    acked_at         INTEGER,          -- when it was last marked as anything but open
    judged_by        TEXT NOT NULL,
    run_id           TEXT,
    position         INTEGER NOT NULL, -- among its prompt's items, from 0
    suggested_global INTEGER NOT NULL, -- 1 if a model thinks that it holds in every project
    marked_by        TEXT,             -- who last changed its status
    class            TEXT,             -- rule or decision on a parameter; habit, exception or null on a directive
    broken_by        TEXT,             -- the patterns of tool calls that break it, as a JSON array
    closed_by        TEXT              -- the later prompt whose judgement closed it
);
CREATE INDEX _items_by_id ON items (id);
CREATE INDEX _items_by_prompt ON items (prompt_id);
CREATE INDEX _items_open ON items (kind, weight, prompt_id, id, scope, position, status, class) WHERE status = 'open';
CREATE INDEX _items_habits ON items (class) WHERE class = 'habit';

-- The relations that hold.
CREATE TABLE links (
    item_id       TEXT NOT NULL,
    other_item_id TEXT NOT NULL,
    relation      TEXT NOT NULL, -- conflicts_with, supersedes or depends_on
    PRIMARY KEY (item_id, relation, other_item_id)
) WITHOUT ROWID;
CREATE INDEX _links_by_other ON links (relation, other_item_id);

-- Decisions and links that are recorded and have no effect.
CREATE TABLE inert (
    id            TEXT NOT NULL, -- of the change or the link
    change        TEXT NOT NULL, -- the kind of change, or the relation
    item_id       TEXT NOT NULL,
    other_item_id TEXT,
    value         TEXT,
    about         TEXT NOT NULL,
    reason        TEXT NOT NULL,
    PRIMARY KEY (item_id, id)
) WITHOUT ROWID;

-- Committed files that could not be read.
CREATE TABLE broken_files (
    path    TEXT PRIMARY KEY,
    line    INTEGER NOT NULL,
    message TEXT NOT NULL
) WITHOUT ROWID;

-- Prompts with no judgement.
CREATE TABLE _queue (
    prompt_id TEXT PRIMARY KEY,
    at        INTEGER NOT NULL,
    session   TEXT NOT NULL,
    turn      INTEGER NOT NULL,
    exempt    INTEGER NOT NULL,
    set_aside TEXT
) WITHOUT ROWID;
CREATE INDEX _queue_in_order ON _queue (at, session, turn);

-- Parameters that stand, in a form that answers without reading items or prompts.
CREATE TABLE _rules (
    item       INTEGER PRIMARY KEY, -- the rowid in items
    prompt_id  TEXT NOT NULL,
    item_id    TEXT NOT NULL,
    weight     TEXT NOT NULL,
    scope      TEXT NOT NULL,
    project    TEXT,
    at         INTEGER NOT NULL,
    said       TEXT NOT NULL,       -- sorts in the order of saying, also where times are equal
    reach      TEXT NOT NULL,       -- where it binds: its project, or * for all
    meaning    TEXT NOT NULL,       -- its RuleKey. Rows of one reach and meaning are one rule
    class      TEXT NOT NULL,
    speaker    TEXT,
    owner      TEXT,                -- the speaker of a global rule, whom alone it binds
    key        TEXT,                -- what it settles
    terms      TEXT NOT NULL,       -- what a prompt is matched with
    superseded INTEGER NOT NULL DEFAULT 0,
    leads      INTEGER NOT NULL DEFAULT 1, -- it stands for its rule: the newest hard saying, else the newest
    yields_to  TEXT                 -- the owners, on a line each, for whom a saying of their own does
);
CREATE INDEX _rules_same ON _rules (reach, meaning, superseded, said, weight, class, owner);
CREATE INDEX _rules_by_key ON _rules (key, said) WHERE key IS NOT NULL;
CREATE INDEX _rules_live ON _rules (superseded, weight, scope, project, at);
CREATE INDEX _rules_newest ON _rules (class, at, owner, yields_to) WHERE leads = 1;
CREATE INDEX _rules_of_key ON _rules (key, reach, owner, yields_to) WHERE leads = 1 AND key IS NOT NULL;
CREATE INDEX _rules_of_reach ON _rules (reach, at, class, weight, owner, yields_to, terms) WHERE leads = 1;

-- Why the person should look at an item, by its rowid.
CREATE TABLE _doubts (item INTEGER PRIMARY KEY, reasons TEXT NOT NULL);

CREATE TABLE _projects (place TEXT PRIMARY KEY, project TEXT) WITHOUT ROWID;

CREATE VIRTUAL TABLE _prompt_words USING fts5 (words, tokenize = 'porter unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE _item_words USING fts5 (words, tokenize = 'porter unicode61 remove_diacritics 2');
