# Relations between items.
- id: ln-4a4fd8a4570166b3
  item: it-b81f0eae2e44db7a
  about: Run the test suite with no services, on SQLite.
  relation: conflicts_with
  other: it-70f44784e1ddc8e1
  other_about: Test against a real Postgres rather than mocks.
  by: demo
  at: '2026-12-09T06:10:00Z'
  seq: 2
