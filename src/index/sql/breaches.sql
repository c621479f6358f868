-- Breaches are few, and nearly any change can bear on one, so their state is a view of the records.

CREATE TABLE _breaches (
    file INTEGER NOT NULL, id TEXT NOT NULL, item TEXT NOT NULL, turn TEXT, at INTEGER NOT NULL, session TEXT NOT NULL,
    source TEXT NOT NULL, tool TEXT NOT NULL, excerpt TEXT NOT NULL, outcome TEXT NOT NULL, call TEXT NOT NULL,
    pattern TEXT NOT NULL
);
CREATE INDEX _breaches_of_file ON _breaches (file);
CREATE INDEX _breaches_of_id ON _breaches (id);
CREATE INDEX _breaches_of_item ON _breaches (item, at);
CREATE INDEX _breaches_of_time ON _breaches (at);
CREATE INDEX _items_with_patterns ON items (id) WHERE broken_by IS NOT NULL;

-- What audit has already read, and against which rules. Losing it costs only a second reading.
CREATE TABLE _audited (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, last_at INTEGER NOT NULL, rules TEXT NOT NULL) WITHOUT ROWID;

-- When each parameter was live: from `began` up to `ended`, which is past any date while it still is.
-- One that was dropped never was a rule, unless an import dropped it with its statement.
CREATE VIEW _spans AS
SELECT i.rowid AS item, p.at AS began, min(
    iif(i.status = 'dropped', i.acked_at, 1 << 62),
    iif(i.weight != 'retracted', 1 << 62, coalesce((
        SELECT at / 1000 FROM _decisions WHERE target = i.id AND kind = 'weight'
        ORDER BY seq DESC, at DESC, id DESC LIMIT 1), p.at)),
    coalesce((SELECT min(n.at) FROM superseded s CROSS JOIN items_said n ON n.id = s.by_item_id
              WHERE s.item_id = i.id), 1 << 62)) AS ended
FROM items i JOIN prompts p ON p.id = i.prompt_id
WHERE i.kind = 'parameter' AND (i.status NOT IN ('dropped', 'needs_review') OR i.marked_by = 'import');

-- The records that count. Of two with one id, the one that knows how the call ended does.
CREATE VIEW _broke AS
SELECT b.*, i.topic, s.item AS rule,
       EXISTS (SELECT 1 FROM _decisions WHERE target = b.id AND kind = 'dismiss') AS dismissed,
       coalesce((SELECT prompt_id FROM prompt_ids WHERE id = b.turn), b.turn) AS prompt_id
FROM _breaches b CROSS JOIN items i ON i.id = b.item CROSS JOIN _spans s ON s.item = i.rowid
WHERE b.at < s.ended
  AND EXISTS (SELECT 1 FROM json_each(i.broken_by) WHERE json_remove(value, '$.example') = b.pattern)
  AND NOT EXISTS (SELECT 1 FROM _gone WHERE id IN (b.id, b.turn))
  AND b.rowid = (SELECT rowid FROM _breaches o WHERE o.id = b.id
                 ORDER BY o.outcome = 'unknown', (SELECT path FROM _files WHERE n = o.file) LIMIT 1);

-- Tool calls that broke a live rule, by a pattern that it still has. `prompt_id` is the turn.
-- `outcome` is ran, failed, stopped or unknown. `excused` is 1 if the turn has an exception with the
-- rule's topic, or if the person `dismissed` the breach.
CREATE VIEW breaches AS
SELECT b.id, b.item AS item_id, b.prompt_id, b.at, b.session, b.source, b.tool, b.excerpt, b.outcome,
       b.dismissed OR EXISTS (
           SELECT 1 FROM items e WHERE e.prompt_id = b.prompt_id AND e.class = 'exception'
             AND e.weight != 'retracted' AND e.status NOT IN ('dropped', 'needs_review')
             AND (e.topic = b.topic COLLATE NOCASE OR EXISTS (
                 SELECT 1 FROM _rules r CROSS JOIN _rules o ON o.reach = r.reach AND o.meaning = r.meaning
                 CROSS JOIN items again ON again.rowid = o.item
                 WHERE r.item = b.rule AND again.topic = e.topic COLLATE NOCASE))) AS excused,
       b.dismissed, b.pattern, b.call AS call_id
FROM _broke b;
