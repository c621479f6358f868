-- What you keep having to say
SELECT topic, count(*) AS times, max(body) AS example
FROM items WHERE kind IN ('parameter', 'correction') AND topic IS NOT NULL
GROUP BY topic ORDER BY times DESC LIMIT 20

-- Hard rules by project
SELECT project, count(*) AS rules
FROM live_parameters WHERE weight = 'hard'
GROUP BY project ORDER BY rules DESC

-- The oldest open questions
SELECT id, date(at, 'unixepoch') AS asked, body
FROM open_questions ORDER BY at LIMIT 20
