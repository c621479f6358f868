-- Takes away what was derived from the judgements of the prompts that are judged again.

UPDATE prompts SET text_clean = (SELECT coalesce(text_clean, text_raw) FROM _prompts WHERE n = prompts.rowid)
WHERE rowid IN (SELECT rowid FROM prompts WHERE id IN temp.judged)
  AND text_clean != (SELECT coalesce(text_clean, text_raw) FROM _prompts WHERE n = prompts.rowid);

INSERT INTO temp.forgotten SELECT rowid FROM items WHERE prompt_id IN temp.judged;

INSERT OR IGNORE INTO temp.stale_items SELECT id FROM items i WHERE rowid IN temp.forgotten
  AND (EXISTS (SELECT 1 FROM _changes WHERE target = i.id) OR EXISTS (SELECT 1 FROM _changes WHERE other = i.id));
INSERT OR IGNORE INTO temp.meanings SELECT reach, meaning FROM _rules r WHERE item IN temp.forgotten
  AND EXISTS (SELECT 1 FROM _rules WHERE reach = r.reach AND meaning = r.meaning AND item != r.item);

DELETE FROM _rules WHERE item IN temp.forgotten;
DELETE FROM _doubts WHERE item IN temp.forgotten;
DELETE FROM items WHERE rowid IN temp.forgotten;
DELETE FROM judgements WHERE prompt_id IN temp.judged;
