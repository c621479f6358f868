# Uses of skills and outcomes of trials.
- id: ev-023acf2eca7de80b
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-3db9b15fcc11dc72
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-8c41c18dbf8936a0
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-59f975651bc367d5
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-96bcfbda4b021197
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-4809b07f46be712a
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-9e095c16dde5e1c2
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-6fcd3126f7b3c345
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-7ccbb6b5c0e09c54
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-6d6522fe3c308a94
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-14dcb61cea6835de
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-992f93911fa45a3b
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-4d12615bad36c55e
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-88c497d7c214f9f9
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: hydrated
  notes: made up for the sample

- id: ev-f1c6d79c7c592387
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: win
  notes: made up for the sample

- id: ev-bd5f326966452c29
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: win
  notes: made up for the sample

- id: ev-e1ebe6b21e94475d
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-7d29a72e5c8613c3
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-337a79b6180de2cb
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-bed3821e4baef2fd
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-c6a4f9fe972ffdfe
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-2f802f650d566040
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-b658c4650acb17f5
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-5b97055722369cf4
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-063eef890ce74a97
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-54125a59e4e869f4
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: loss
  notes: made up for the sample

- id: ev-f997aadce1a97867
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: tie
  notes: made up for the sample

- id: ev-c75ddff13f8ce5d2
  ts: '2026-12-09T06:10:00Z'
  skill_name: nearest-tests-only
  event: tie
  notes: made up for the sample
