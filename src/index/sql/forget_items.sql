-- Takes away what was derived from the judgements of the prompts that are judged again.

UPDATE prompts SET text_clean = (SELECT coalesce(text_clean, text_raw) FROM _prompts WHERE n = prompts.rowid)
WHERE id IN temp.judged AND text_clean != (SELECT coalesce(text_clean, text_raw) FROM _prompts WHERE n = prompts.rowid);

INSERT OR IGNORE INTO temp.stale_items SELECT id FROM items WHERE prompt_id IN temp.judged;
DELETE FROM _item_words WHERE rowid IN (SELECT rowid FROM items WHERE prompt_id IN temp.judged);
DELETE FROM _rules WHERE item IN (SELECT rowid FROM items WHERE prompt_id IN temp.judged);
DELETE FROM items WHERE prompt_id IN temp.judged;
DELETE FROM judgements WHERE prompt_id IN temp.judged;
