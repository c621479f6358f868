# What prompts meant. To veto an exclusion, add `keep: true` under its `prompt:` line.
- id: jd-c65be2b5b942fd86
  prompt: cc-3281761795af7ffb
  said: CI takes eleven minutes. The test suite has to run with no services, use sqlite.
  items:
    - id: it-b81f0eae2e44db7a
      kind: parameter
      body: Run the test suite with no services, on SQLite.
      weight: hard
      resolved_to: test_database=sqlite
      topic: test_database
      quote: The test suite has to run with no services, use sqlite.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample

- id: jd-f3dd9bb5fd2d0a5f
  prompt: cc-6216202fc0a17c34
  said: What happens to a refund if the currency's rate changed since the invoice?
  items:
    - id: it-de59bab36a05ebd7
      kind: question
      body: What happens to a refund when the exchange rate has changed since the invoice?
      weight: preference
      topic: refunds
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample
