-- The user's own file binds every project, and a statement that is gone takes its items with it.
-- What the person decided about an item, or decides later, wins.

UPDATE items SET scope = 'global'
WHERE prompt_id IN (SELECT id FROM prompts WHERE source = 'instructions' AND id IN temp.rejudged AND channel = 'user')
  AND NOT EXISTS (SELECT 1 FROM _decisions WHERE target = items.id AND kind = 'scope');

UPDATE items SET (status, status_reason, acked_at, marked_by) = ('dropped', v.why, v.at, 'import')
FROM (SELECT * FROM _vanished WHERE prompt_id IN temp.rejudged LIMIT -1) v
WHERE items.prompt_id = v.prompt_id AND items.status NOT IN ('dropped', 'needs_review')
  AND NOT EXISTS (SELECT 1 FROM _decisions WHERE target = items.id AND kind = 'status' AND seq > v.seq);
