-- Derives skill_events and skills again for what is in _skills_stale.

DELETE FROM skill_events WHERE id IN (SELECT key FROM _skills_stale WHERE kind = 'event');

-- Of two records with one id, which two clones' imports can make, the choice rests on their content.
INSERT OR IGNORE INTO skill_events
SELECT ts, run_id, wave, skill_name, event, value, notes, id FROM _events
WHERE id IN (SELECT key FROM _skills_stale WHERE kind = 'event')
ORDER BY ts, skill_name, event, value, run_id, wave, notes;

DELETE FROM skills WHERE name IN (SELECT key FROM _skills_stale WHERE kind = 'skill');

-- A merge can leave a skill in both folders. It then counts as quarantined.
INSERT OR IGNORE INTO skills
SELECT f.name, f.description, f.version,
       total(e.event = 'hydrated'), total(e.event = 'win'), total(e.event = 'loss'),
       max(CASE e.event WHEN 'hydrated' THEN e.ts END), f.quarantined, total(e.event = 'tie'),
       round(total(CASE e.event WHEN 'cost_saved' THEN e.value WHEN 'cost_burned' THEN -e.value END), 6),
       f.pinned, f.source
FROM _skill_files f LEFT JOIN skill_events e ON e.skill_name = f.name
WHERE f.name IN (SELECT key FROM _skills_stale WHERE kind = 'skill')
GROUP BY f.file ORDER BY f.quarantined DESC;

DELETE FROM _skills_stale;
