# Tool calls that broke a rule. `heeded breaches ID --dismiss` marks a false alarm.
- id: br-679ca68cff0ffb9c
  item: it-0972f6f4e56bee87
  about: Use pnpm; never run npm.
  excerpt: npm test
  tool: Bash
  outcome: unknown
  at: '2026-11-17T10:08:00Z'
  pattern:
    command: npm
  prompt: cc-832188ed86b65d21
  call: tc-286eac5bb34885a9
  session: sample-3
  source: claude-code

- id: br-bc423157161132b0
  item: it-0972f6f4e56bee87
  about: Use pnpm; never run npm.
  excerpt: npm run build
  tool: Bash
  outcome: unknown
  at: '2026-12-01T11:23:00Z'
  pattern:
    command: npm
  prompt: cc-9a5be30230aa2e5d
  call: tc-a9b1200846ba987c
  session: sample-5
  source: claude-code
