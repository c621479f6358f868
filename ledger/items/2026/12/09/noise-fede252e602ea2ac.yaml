# What prompts meant. To veto an exclusion, add `keep: true` under its `prompt:` line.
- id: jd-edbbc8f19d6c7d9b
  prompt: cc-f37e36d5099a224c
  said: Supervisor loop tick. Check the queue and report.
  items:
    - id: it-ec11b3dbdfd47fb2
      kind: thought
      body: Supervisor loop tick. Check the queue and report.
      weight: retracted
      status: dropped
      status_reason: 'noise: the marker Supervisor loop tick'
  noise: true
  at: '2026-12-09T06:10:00Z'
  by: drop-noise
