# Uses of skills and outcomes of trials.
- id: ev-82f1dd544673c0f8
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-2f23da19aac933a6
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-96ab1cde953f43a2
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-fc95c3188ce8bd04
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-3aeaadbe75ef4393
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-c3e4265905a92057
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-1a95512e590c9b92
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-b8bde97ea62b16ce
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-ae6e58d7cd92b9e8
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-f64b78985f463f3a
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-c7295e263a426a41
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-288007be9d29cd2c
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-491429c9ec95cda4
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-cfeb155e2d931dbf
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: hydrated
  notes: made up for the sample

- id: ev-89c27ff1578a7b99
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-7c473d3da0f93b37
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-07ee9002da9b540f
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-9730ee07b8c4d361
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-79b7bccc64d34a36
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-c4ac64a78f8b7977
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-df2193ab7c957edc
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-59ad4b3d32eadbb0
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-a3a8c17a212262c1
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: win
  notes: made up for the sample

- id: ev-3cbc63e0d8ec66d7
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: loss
  notes: made up for the sample

- id: ev-51c21b9189e29e7e
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: tie
  notes: made up for the sample

- id: ev-dabb87e3ebb153a3
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: tie
  notes: made up for the sample

- id: ev-ca94f1e16e0bc525
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: tie
  notes: made up for the sample

- id: ev-e62896d0b8c3813f
  ts: '2026-12-09T06:10:00Z'
  skill_name: match-the-lockfile
  event: tie
  notes: made up for the sample
