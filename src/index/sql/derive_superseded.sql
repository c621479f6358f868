-- Marks the sayings that the links now supersede, and notes the rules in which that changes any.

CREATE TEMP VIEW IF NOT EXISTS outdated AS SELECT i.rowid AS item FROM superseded s CROSS JOIN items i ON i.id = s.item_id;

INSERT OR IGNORE INTO temp.meanings
SELECT reach, meaning FROM _rules WHERE superseded = 1 AND item NOT IN temp.outdated
UNION ALL SELECT reach, meaning FROM _rules WHERE item IN temp.outdated AND +superseded = 0;

UPDATE _rules SET superseded = 0 WHERE superseded = 1 AND item NOT IN temp.outdated;
UPDATE _rules SET superseded = 1 WHERE item IN temp.outdated AND +superseded = 0;
