# What the librarian did or a person ruled on. LIBRARIAN.md is rendered from these files.
- type: run
  id: run-884ff7d227b08435
  run_id: run-monday
  wave: 1
  seq: 1
  at: '2026-12-09T06:10:00Z'
  model: model-labelled-sample
  lines:
    - verb: promote
      subject: match-the-lockfile
      note: 'merges 2 candidates: Before installing anything, use the package manager whose lockfile is in the repository'
      candidates:
        - installing-a-dependency-in-lantern-e5e42b3d32.md
        - the-lockfile-changed-after-an-install-c2fc095345.md
    - verb: promote
      subject: flaky-port-tests
      note: 'from 1 candidate: When tests fail with "address already in use", let the system choose the port'
      candidates:
        - a-test-fails-with-eaddrinuse-8eb324d7b4.md
    - verb: promote
      subject: nearest-tests-only
      note: 'from 1 candidate: When the suite is slow, run only the tests beside the change'
      candidates:
        - the-test-suite-is-slow-44484ed7fd.md
    - verb: reject
      subject: starting-the-dev-server-5c6e18454e.md
      note: says only what the README says
  waiting: 0
  calls: 0
  input_tokens: 0
  output_tokens: 0
  cost_usd: 0.0
