-- Guards against a model's overstatement. They are plain SQL, so the stock sqlite3 program has them.

-- Words that make a rule absolute, each with a way in which the person may have said as much.
CREATE VIEW _absolutes (word, said) AS VALUES
    ('never', 'never'), ('never', 'ever'), ('never', 'no circumstance*'),
    ('always', 'always'), ('always', 'every time'), ('always', 'each time'), ('always', 'whenever'),
    ('always', 'at all times'),
    ('must', 'must'), ('must', 'mustn'), ('must', 'ha[sd] to'), ('must', 'have to'), ('must', 'need to'),
    ('must', 'needs to'), ('must', 'required'), ('must', 'mandatory'), ('must', 'never'), ('must', 'always'),
    ('only', 'only'), ('only', 'nothing but'), ('only', 'nothing else'), ('only', 'exclusively'), ('only', 'solely');

CREATE VIEW _hedges (words) AS VALUES
    ('maybe'), ('perhaps'), ('probably'), ('possibly'), ('might'), ('ideally'), ('preferably'),
    ('prefer'), ('i''d rather'), ('would rather'), ('i think'), ('i guess'), ('i suppose'), ('i wonder'),
    ('i feel like'), ('i lean'), ('leaning'), ('i tend to'), ('not sure'), ('if possible'),
    ('where possible'), ('when possible'), ('if you can'), ('would be nice'), ('nice to have'), ('imo');

-- Items that still matter, in the words and with the weight that a judge gave them.
CREATE VIEW _unreviewed AS
SELECT i.rowid AS n, i.prompt_id, i.kind, i.weight, i.body, i.quote FROM items i
WHERE i.weight != 'retracted' AND i.status != 'dropped'
  AND (i.kind = 'parameter' OR i.class IS NULL AND i.status NOT IN ('acted', 'resolved'))
  AND NOT EXISTS (SELECT 1 FROM _decisions WHERE target = i.id AND kind IN ('weight', 'wording', 'confirm'));

-- Each hard rule with the whole sentence that it quotes: a judge may leave the "maybe" out of its quote.
-- One long prompt can hold hundreds of rules, so here and below its text is read once, not once a rule.
CREATE VIEW _rule_sentences AS
WITH said AS (
    SELECT p.id, replace(lower(p.text_raw), '’', '''') AS said
    FROM (SELECT DISTINCT prompt_id FROM _unreviewed WHERE kind = 'parameter' AND weight = 'hard') u
    CROSS JOIN prompts p ON p.id = u.prompt_id WHERE p.source != 'remember' LIMIT -1
), plain AS (
    SELECT n, said, rtrim(replace(lower(coalesce(quote, '')), '’', ''''), '.!? ') AS quote
    FROM said s CROSS JOIN _unreviewed u ON u.prompt_id = s.id WHERE kind = 'parameter' AND weight = 'hard' LIMIT -1
), found AS (
    SELECT n, said, quote, iif(quote = '', 0, instr(said, quote)) AS start FROM plain LIMIT -1
), around AS (
    SELECT n, iif(start, quote, said) AS quote,
           iif(start, substr(said, start, -200), '') AS lead,
           iif(start, substr(said, start + length(quote), 200), '') AS tail
    FROM found
), lines AS (
    SELECT n, quote,
           replace(replace(replace(lead, '. ', char(10)), '? ', char(10)), '! ', char(10)) AS lead,
           replace(replace(replace(tail, '. ', char(10)), '? ', char(10)), '! ', char(10)) || char(10) AS tail
    FROM around LIMIT -1
)
-- Trimming every character but a line break from the end finds where the last line starts.
SELECT n, ' ' || substr(lead, length(rtrim(lead, replace(lead, char(10), ''))) + 1)
          || quote || substr(tail, 1, instr(tail, char(10))) AS sentence
FROM lines LIMIT -1;

CREATE VIEW _review_reasons AS
WITH absolute AS MATERIALIZED (
    SELECT u.n, u.prompt_id, a.word FROM _unreviewed u CROSS JOIN (SELECT DISTINCT word FROM _absolutes) a
    -- A hyphen or an underscore joins a word to a name, as in read-only.
    WHERE u.body LIKE '%' || a.word || '%' AND ' ' || lower(u.body) || ' ' GLOB '*[^a-z_-]' || a.word || '[^a-z_-]*'
), unsaid AS MATERIALIZED (
    SELECT a.* FROM (SELECT DISTINCT prompt_id, word FROM absolute) a CROSS JOIN prompts p ON p.id = a.prompt_id
    WHERE p.source != 'remember' AND NOT EXISTS (
        SELECT 1 FROM _absolutes s WHERE s.word = a.word
        AND ' ' || lower(p.text_raw) || ' ' GLOB '*[^a-z]' || s.said || '[^a-z]*')
)
SELECT n, 1 AS rank, 'stronger than the words: ' || group_concat(word, ', ') AS reason
FROM absolute WHERE (prompt_id, word) IN unsaid GROUP BY n
UNION ALL
SELECT s.n, 2, 'hard, from hedged words: ' || group_concat(h.words, ', ')
FROM _rule_sentences s CROSS JOIN _hedges h
WHERE instr(s.sentence, h.words) AND s.sentence GLOB '*[^a-z_-]' || h.words || '[^a-z_-]*'
GROUP BY s.n
UNION ALL
SELECT rowid, 3, 'the judge suggests that it is global' FROM items i
WHERE suggested_global AND kind = 'parameter' AND scope = 'project' AND weight != 'retracted' AND status != 'dropped'
  AND NOT EXISTS (SELECT 1 FROM _decisions WHERE target = i.id AND kind IN ('scope', 'confirm'))
UNION ALL
SELECT rowid, 4, 'marked for review' || coalesce(': ' || status_reason, '') FROM items WHERE status = 'needs_review';

-- Items that the person should look at, with `reasons`: a body stronger than the words, a hard rule
-- from hedged words, a suggestion that a rule is global, or the status needs_review.
CREATE VIEW needs_review AS
SELECT i.*, p.project, p.at, p.text_raw, p.context, r.reasons
FROM (SELECT n, group_concat(reason, '; ') AS reasons
      FROM (SELECT * FROM _review_reasons ORDER BY n, rank) GROUP BY n) r
CROSS JOIN items i ON i.rowid = r.n CROSS JOIN prompts p ON p.id = i.prompt_id
WHERE NOT EXISTS (SELECT 1 FROM superseded s WHERE s.item_id = i.id);
