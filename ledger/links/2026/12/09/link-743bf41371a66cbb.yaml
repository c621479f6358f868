# Relations between items.
- id: ln-284a5582d0bc9fea
  item: it-fc084c1dce854a91
  about: Render the preview after 300 ms of quiet.
  relation: supersedes
  other: it-696148baa44ed397
  other_about: Render the preview live.
  by: demo
  at: '2026-12-09T06:10:00Z'
  seq: 1
