# Each night: the candidates that arrived, the trials since the last run, and the model's reply.
# The trials are made up, like the conversations.
- run_id: run-monday
  candidates:
    - trigger: installing a dependency in lantern
      kind: heuristic
      body: The repository uses pnpm. Running npm there rewrote the lockfile, and I was corrected for it.
    - trigger: the lockfile changed after an install
      kind: heuristic
      body: Look at which lockfile exists before choosing a package manager. I used npm in a pnpm project.
    - trigger: a test fails with EADDRINUSE
      kind: tool-recipe
      body: Two test files bound port 4000. Binding port 0 and reading the port back ended the flakes.
    - trigger: the test suite is slow
      kind: heuristic
      body: Running only the test file next to the change took 20 seconds instead of 11 minutes.
    - trigger: starting the dev server
      kind: tool-recipe
      body: Run `pnpm dev` and open localhost:5173.
  reply:
    - action: create
      name: match-the-lockfile
      description: Before installing anything, use the package manager whose lockfile is in the repository
      triggers: [add a dependency, install packages, lockfile changed]
      requires_tools: [shell]
      languages: [javascript, typescript]
      body: |
        The lockfile names the package manager: `pnpm-lock.yaml`, `yarn.lock` or `package-lock.json`.
        Any other manager writes a second lockfile or rewrites this one.
      candidate_files: [0, 1]
    - action: create
      name: flaky-port-tests
      description: When tests fail with "address already in use", let the system choose the port
      triggers: [EADDRINUSE, address already in use, flaky server test]
      body: Bind port 0, and read the port back from the listener. Never share a fixed port between test files.
      candidate_files: [2]
    - action: create
      name: nearest-tests-only
      description: When the suite is slow, run only the tests beside the change
      triggers: [slow suite, run the tests, before finishing]
      body: Run the test file next to the change, and leave the rest to CI.
      candidate_files: [3]
    - action: reject_candidate
      candidate_file: 4
      reason: says only what the README says

- run_id: run-tuesday
  trials:
    match-the-lockfile: {wins: 9, losses: 1, ties: 4}
    flaky-port-tests: {wins: 2, losses: 1, ties: 2}
    nearest-tests-only: {wins: 2, losses: 10, ties: 2}
  candidates:
    - trigger: the port is still taken after the server stopped
      kind: tool-recipe
      body: A child process kept the socket. Awaiting the server's close in teardown fixed it.
    - trigger: invoice 2291 is off by a cent
      kind: heuristic
      body: Invoice 2291 had a rounding error on its third line, and needed a manual credit.
  reply:
    - action: patch
      name: flaky-port-tests
      mode: append
      patch_body: Wait for the server to close in teardown, or its socket outlives the test.
      reason: adds the teardown note
      candidate_files: [0]
    - action: quarantine
      name: nearest-tests-only
      reason: agents that follow it fail more often
    - action: reject_candidate
      candidate_file: 1
      reason: about one invoice

# These still wait.
- candidates:
    - trigger: writing a migration that backfills rows
      kind: skill
      body: Backfill in batches by primary key, outside the schema migration, so that no lock is held for long.
    - trigger: storing or adding up money
      kind: heuristic
      body: Keep money in integer cents, and round once, on the total.
