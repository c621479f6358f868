# Later decisions. They apply in the order of seq, at and id.
- id: ch-62f8d67a4db81846
  change: scope
  item: it-56b26ab6ca6e8f1d
  scope: global
  about: Don't commit unless asked.
  by: demo
  at: '2026-12-09T06:10:00Z'
  seq: 3
