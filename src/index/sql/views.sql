-- Every item, with the words that it came from. `written_in` is their instruction file, if they were not said.
CREATE VIEW items_said AS
SELECT i.*, p.project, p.at, p.text_raw, p.context, p.speaker,
       iif(p.source = 'instructions', p.source_file, NULL) AS written_in
FROM items i JOIN prompts p ON p.id = i.prompt_id;

-- Items with status open.
CREATE VIEW unacknowledged AS
SELECT * FROM items_said WHERE status = 'open';

-- Questions with status open.
CREATE VIEW open_questions AS
SELECT * FROM items_said WHERE kind = 'question' AND status = 'open';

-- Parameters that stand (not retracted, dropped or needs_review) and that no standing item supersedes.
CREATE VIEW live_parameters AS
SELECT i.*, r.project, r.at, p.text_raw, p.context, p.speaker,
       iif(p.source = 'instructions', p.source_file, NULL) AS written_in
FROM _rules r JOIN items i ON i.rowid = r.item JOIN prompts p ON p.id = r.prompt_id
WHERE r.superseded = 0;

-- One row: how many live parameters are hard.
CREATE VIEW possibility_count AS
SELECT count(*) AS count FROM _rules WHERE superseded = 0 AND weight = 'hard';

-- Items that a standing item supersedes, with that item.
CREATE VIEW superseded AS
SELECT l.other_item_id AS item_id, l.item_id AS by_item_id
FROM links l CROSS JOIN items i ON i.id = l.item_id
WHERE l.relation = 'supersedes' AND i.class IS NOT 'exception' AND i.weight != 'retracted' AND i.status NOT IN ('dropped', 'needs_review');

-- Items that ask for work, whatever became of them. Habits and exceptions ask for none.
CREATE VIEW _work AS
SELECT rowid AS item, id, prompt_id, weight, scope, position, status FROM items
WHERE kind IN ('directive', 'correction') AND class IS NULL;

-- What is to do.
CREATE VIEW _todo AS
SELECT * FROM _work WHERE status = 'open' AND weight != 'retracted' AND id NOT IN (SELECT item_id FROM superseded);

-- The questions that still wait for an answer.
CREATE VIEW _questions AS
SELECT rowid AS item, id, prompt_id, weight, scope, position FROM items
WHERE kind = 'question' AND status = 'open' AND weight != 'retracted' AND id NOT IN (SELECT item_id FROM superseded);

-- Pairs of rules that the person lets both stand, each way round. Saying one again reopens nothing.
CREATE VIEW _both_stand AS
SELECT a.reach, a.meaning, b.reach AS other_reach, b.meaning AS other_meaning
FROM (SELECT target, other FROM _decisions WHERE kind = 'both_stand' AND other > ''
      UNION SELECT other, target FROM _decisions WHERE kind = 'both_stand' AND other > '') d
CROSS JOIN items i ON i.id = d.target CROSS JOIN _rules a ON a.item = i.rowid
CROSS JOIN items j ON j.id = d.other CROSS JOIN _rules b ON b.item = j.rowid;

-- Each live rule with the sayings, since its own last one, that give its key another value anywhere.
CREATE VIEW _differing AS
SELECT a.item, a.item_id, a.reach, a.said, a.speaker, a.owner, b.owner AS later_owner,
       b.item AS later_item, b.item_id AS later_item_id, b.reach AS later_reach, b.said AS later_said
FROM _rules a JOIN _rules b ON b.key = a.key AND b.meaning != a.meaning AND coalesce(a.owner = b.owner, 1)
 AND b.said > (SELECT max(said) FROM _rules WHERE reach = a.reach AND meaning = a.meaning AND superseded = 0
                                               AND coalesce(owner = a.owner, 1))
WHERE a.superseded = 0 AND b.superseded = 0
  AND (a.reach, a.meaning, b.reach, b.meaning) NOT IN _both_stand;

-- Live parameters of one project and key with different values. A pair is settled once one is
-- retracted, dropped or superseded, or both are said to stand. It turns round if the earlier is said again.
CREATE VIEW later_differs AS
SELECT item_id, later_item_id FROM _differing WHERE reach = later_reach;

-- Items that one commit retracted, dropped or held for review, and that are still so.
CREATE VIEW _ended_together AS
SELECT own.target AS id, d.target AS other FROM _decisions own
CROSS JOIN items i ON i.id = own.target AND own.value IN (i.weight, i.status)
CROSS JOIN _decisions d ON d.file = own.file AND d.value = own.value
CROSS JOIN items j ON j.id = d.target AND own.value IN (j.weight, j.status)
WHERE own.value IN ('retracted', 'dropped', 'needs_review');

-- Each time that a way of working was asked for.
CREATE VIEW _asked AS
SELECT i.id, i.body, lower(trim(i.topic)) AS topic, p.speaker, p.project, p.session, p.at, p.turn,
       i.weight != 'retracted' AND i.status NOT IN ('dropped', 'needs_review')
           AND i.id NOT IN (SELECT item_id FROM superseded) AS stands,
       EXISTS (SELECT 1 FROM _decisions WHERE target = i.id AND value IN ('retracted', 'dropped')
               AND value IN (i.weight, i.status)) AS was_ended
FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id WHERE i.class = 'habit' AND i.topic IS NOT NULL;

-- Topics whose habit items come from three or more conversations of one project and speaker, until a
-- live rule has the topic or the person drops the habit. `item_id` and `body` are the latest item's.
CREATE VIEW habits AS
WITH asked AS MATERIALIZED (SELECT * FROM _asked),
-- What has no speaker counts for each who asked the same.
askers AS (SELECT project, topic, speaker FROM (
    SELECT DISTINCT project, topic, speaker, count(speaker) OVER (PARTITION BY project, topic) AS named FROM asked)
    WHERE speaker IS NOT NULL OR named = 0)
SELECT item_id, h.project, i.topic, i.body, conversations, first_at, last_at, h.speaker
FROM (SELECT k.project, k.topic, k.speaker, count(DISTINCT session) FILTER (WHERE stands) AS conversations,
             min(at) FILTER (WHERE stands) AS first_at, max(at) FILTER (WHERE stands) AS last_at,
             substr(max(printf('%012d%06d%s', at, turn, id)) FILTER (WHERE stands), 19) AS item_id
      FROM askers k JOIN asked a ON a.topic = k.topic AND a.project IS k.project AND coalesce(a.speaker = k.speaker, 1)
      GROUP BY k.project, k.topic, k.speaker
      HAVING conversations >= 3 AND count(DISTINCT session) FILTER (WHERE was_ended) < 3) h
CROSS JOIN items i ON i.id = h.item_id
WHERE NOT EXISTS (SELECT 1 FROM _rules r CROSS JOIN items rule ON rule.rowid = r.item
                  WHERE r.reach IN (coalesce(h.project, ''), '*') AND r.superseded = 0 AND coalesce(r.owner = h.speaker, 1)
                    AND rule.class = 'rule' AND lower(trim(rule.topic)) = h.topic);

-- What became of each item, in a word.
CREATE VIEW _fates AS
SELECT rowid AS item, prompt_id, position, CASE
    WHEN status = 'dropped' THEN 'dropped'
    WHEN weight = 'retracted' THEN 'retracted'
    WHEN id IN (SELECT item_id FROM superseded) THEN 'superseded'
    WHEN status = 'needs_review' THEN status
    WHEN kind = 'parameter' THEN iif(resolved_to IS NOT NULL AND EXISTS (
        SELECT 1 FROM _differing d WHERE d.item = i.rowid AND later_reach IN (reach, '*')
          AND coalesce(later_owner = speaker, 1)), 'later_differs', 'live')
    WHEN class IS NOT NULL THEN class
    WHEN kind = 'thought' THEN 'noted'
    ELSE status END AS fate
FROM items i;

-- How much each fate counts today.
CREATE TABLE _fate_ranks (fate TEXT PRIMARY KEY, rank INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO _fate_ranks VALUES
    ('live', 0), ('later_differs', 1), ('habit', 2), ('open', 2), ('needs_review', 2), ('acknowledged', 2),
    ('acted', 3), ('resolved', 3), ('exception', 3), ('noted', 3), ('unjudged', 3),
    ('superseded', 4), ('retracted', 5), ('dropped', 6);

-- Items that the person should look at, with `reasons`: a body stronger than the words, a hard rule
-- from hedged words, a suggestion that a rule is global, or the status needs_review.
CREATE VIEW needs_review AS
SELECT i.*, p.project, p.at, p.text_raw, p.context, d.reasons
FROM _doubts d CROSS JOIN items i ON i.rowid = d.item CROSS JOIN prompts p ON p.id = i.prompt_id
WHERE NOT EXISTS (SELECT 1 FROM superseded s WHERE s.item_id = i.id);

-- Recorded conflicts. One is settled once an end is retracted, dropped or superseded.
CREATE VIEW conflicts AS
SELECT l.item_id, l.other_item_id,
       a.prompt_id AS item_prompt_id, a.kind AS item_kind, a.status AS item_status,
       b.prompt_id AS other_prompt_id, b.kind AS other_kind, b.status AS other_status,
       a.body AS item_body, b.body AS other_body,
       'retracted' IN (a.weight, b.weight) OR 'dropped' IN (a.status, b.status)
           OR EXISTS (SELECT 1 FROM superseded s WHERE s.item_id IN (a.id, b.id)) AS settled
FROM links l CROSS JOIN items a ON a.id = l.item_id CROSS JOIN items b ON b.id = l.other_item_id
WHERE l.relation = 'conflicts_with';

-- Prompts that wait for a judgement. `exempt` ones are never noise; `set_aside` holds the reason.
CREATE VIEW unjudged AS
SELECT p.*, q.exempt, q.set_aside FROM _queue q CROSS JOIN prompts p ON p.id = q.prompt_id;

-- Prompts that a judgement drops whole, with its reason.
CREATE VIEW exclusions AS
SELECT p.id AS prompt_id, i.id AS item_id, j.id AS judgement_id, i.status_reason AS reason,
       j.noise, j.judged_by, j.run_id, j.judged_at, p.project, p.at, p.text_raw
FROM judgements j
CROSS JOIN items i ON i.prompt_id = j.prompt_id AND i.position = 0
CROSS JOIN prompts p ON p.id = j.prompt_id
WHERE j.excludes AND i.status = 'dropped';

-- Every decision and link that was not undone. They apply in the order of seq, made_at and id.
CREATE VIEW changes AS
SELECT DISTINCT id, seq, at / 1000 AS made_at, kind AS change, target, value, other, author AS made_by, why, about
FROM _decisions;
