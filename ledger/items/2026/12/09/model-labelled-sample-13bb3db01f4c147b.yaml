# What prompts meant. To veto an exclusion, add `keep: true` under its `prompt:` line.
- id: jd-bfa53fd40959bcfd
  prompt: cc-e48f2dcbf17834e2
  said: Invoices are off by a cent sometimes. Money is integer cents everywhere, no floats.
  items:
    - id: it-0d10fe9ed871537b
      kind: parameter
      body: Keep money in integer cents, not floats.
      weight: hard
      resolved_to: money=integer_cents
      topic: money
      quote: Money is integer cents everywhere, no floats.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample

- id: jd-eaec6636498444fd
  prompt: cc-01ac814654b00ab5
  said: Yes, and backfill the old invoices too. Don't commit unless I ask you to.
  items:
    - id: it-6fe004620964b616
      kind: directive
      body: Migrate the two float columns to cents.
      weight: hard
      status: acted
      status_reason: The migration was written.
      topic: money
    - id: it-0fbe8dc66eabbecf
      kind: directive
      body: Backfill the old invoices in cents.
      weight: hard
      topic: money
    - id: it-56b26ab6ca6e8f1d
      kind: parameter
      body: Don't commit unless asked.
      weight: hard
      resolved_to: commits=on_request
      topic: commits
      quote: Don't commit unless I ask you to.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample

- id: jd-69daec6ae9520a3e
  prompt: cc-5dfcef21358e2ec2
  said: I'd rather the tests hit a real Postgres than mocks.
  items:
    - id: it-70f44784e1ddc8e1
      kind: parameter
      body: Test against a real Postgres rather than mocks.
      weight: preference
      resolved_to: test_database=postgres
      topic: test_database
      quote: I'd rather the tests hit a real Postgres than mocks.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample

- id: jd-9924b353f83a1051
  prompt: cc-1c5ba90f671864b5
  said: thanks
  items:
    - id: it-e94e6c3f0f1acc51
      kind: thought
      body: thanks
      weight: retracted
      status: dropped
      status_reason: A courtesy with nothing durable in it.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample
