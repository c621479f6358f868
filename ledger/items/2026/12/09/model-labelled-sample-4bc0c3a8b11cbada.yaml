# What prompts meant. To veto an exclusion, add `keep: true` under its `prompt:` line.
- id: jd-b4d852085a2eedbe
  prompt: cc-832188ed86b65d21
  said: Live preview is too slow on big files. Render after 300 ms of quiet instead. Add a test for it.
  items:
    - id: it-fc084c1dce854a91
      kind: parameter
      body: Render the preview after 300 ms of quiet.
      weight: hard
      resolved_to: preview=debounced
      topic: preview
      quote: Render after 300 ms of quiet instead.
    - id: it-1a569931c5fb7540
      kind: directive
      class: habit
      body: Write a test with each change.
      weight: hard
      topic: tests_with_changes
      quote: Add a test for it.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample

- id: jd-01ea348b5e7e8e85
  prompt: cc-c194c2f328ba7896
  said: pnpm!! I told you, never npm. And the dark theme still has white scrollbars.
  items:
    - id: it-d4ec710fa892fcd9
      kind: parameter
      body: Use pnpm; never run npm.
      weight: hard
      resolved_to: package_manager=pnpm
      topic: package_manager
      quote: pnpm!! I told you, never npm.
    - id: it-1c95ce7337804c54
      kind: correction
      body: The dark theme still has white scrollbars.
      weight: hard
      topic: dark_theme
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample
