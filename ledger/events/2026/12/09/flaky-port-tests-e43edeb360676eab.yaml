# Uses of skills and outcomes of trials.
- id: ev-b152787b0a9d3a4b
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: hydrated
  notes: made up for the sample

- id: ev-d3c836fe7a310f91
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: hydrated
  notes: made up for the sample

- id: ev-0d4248673129e06d
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: hydrated
  notes: made up for the sample

- id: ev-0131691407d60e5f
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: hydrated
  notes: made up for the sample

- id: ev-1d90727d8933cbb3
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: hydrated
  notes: made up for the sample

- id: ev-d86b417e9745cd34
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: win
  notes: made up for the sample

- id: ev-131e6f78d6ccfd94
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: win
  notes: made up for the sample

- id: ev-67a76667848f08fa
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: loss
  notes: made up for the sample

- id: ev-624ae2365e32c6b3
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: tie
  notes: made up for the sample

- id: ev-5534e0409da651aa
  ts: '2026-12-09T06:10:00Z'
  skill_name: flaky-port-tests
  event: tie
  notes: made up for the sample
