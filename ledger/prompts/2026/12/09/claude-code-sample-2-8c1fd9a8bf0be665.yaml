# What was said. Never edit text_raw: `heeded check` refuses that.
- id: cc-e48f2dcbf17834e2
  at: '2026-10-06T14:30:00Z'
  text_raw: Invoices are off by a cent sometimes. Money is integer cents everywhere, no floats.
  text_hash: sha1-e04b3ecd9fc26a0b
  context: (This opens the conversation.)
  reply: |-
    [ran pytest]
    [used Edit]
    Totals now use integer cents. Two columns in the database are still floats. Shall I migrate them?
  steps: 3
  replied_at: '2026-10-06T14:33:00Z'
  place:
    cwd: /home/dev/billing
  session: sample-2
  source: claude-code
  source_file: sample/sample-2.jsonl
  edition: 1

- id: cc-01ac814654b00ab5
  at: '2026-10-06T14:36:00Z'
  text_raw: Yes, and backfill the old invoices too. Don't commit unless I ask you to.
  text_hash: sha1-5748572d41794c41
  context: Totals now use integer cents. Two columns in the database are still floats. Shall I migrate them?
  reply: |-
    [used Write]
    I wrote the migration for both columns, and left it uncommitted.
  steps: 2
  replied_at: '2026-10-06T14:39:00Z'
  place:
    cwd: /home/dev/billing
  session: sample-2
  turn: 1
  source: claude-code
  source_file: sample/sample-2.jsonl
  edition: 1

- id: cc-5dfcef21358e2ec2
  at: '2026-10-06T14:42:00Z'
  text_raw: I'd rather the tests hit a real Postgres than mocks.
  text_hash: sha1-ae017db6e2cd5428
  context: I wrote the migration for both columns, and left it uncommitted.
  reply: |-
    [used Edit]
    The suite now starts Postgres in a fixture.
  steps: 2
  replied_at: '2026-10-06T14:45:00Z'
  place:
    cwd: /home/dev/billing
  session: sample-2
  turn: 2
  source: claude-code
  source_file: sample/sample-2.jsonl
  edition: 1

- id: cc-1c5ba90f671864b5
  at: '2026-10-06T14:48:00Z'
  text_raw: thanks
  text_hash: sha1-6e3f5ad7c10972ae
  context: The suite now starts Postgres in a fixture.
  reply: You're welcome.
  steps: 1
  replied_at: '2026-10-06T14:51:00Z'
  place:
    cwd: /home/dev/billing
  session: sample-2
  turn: 3
  source: claude-code
  source_file: sample/sample-2.jsonl
  edition: 1
