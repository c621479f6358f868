# What prompts meant. To veto an exclusion, add `keep: true` under its `prompt:` line.
- id: jd-bdabdc4231542e2b
  prompt: cc-0d48e8c85f995adb
  said: Add a preview pane to the editor.
  items:
    - id: it-c03afc235a6f4958
      kind: directive
      body: Add a preview pane to the editor.
      weight: hard
      status: acted
      status_reason: The pane was built in the next turn.
      topic: preview
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample

- id: jd-efbf56ac9448e874
  prompt: cc-496dfd8e9726bdfb
  said: Live.
  items:
    - id: it-696148baa44ed397
      kind: parameter
      body: Render the preview live.
      weight: hard
      resolved_to: preview=live
      topic: preview
      quote: Live.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample

- id: jd-359c2172a46d27dd
  prompt: cc-5777f6c63d1cc26f
  said: No, we use pnpm here. Never run npm in this repo, it rewrites the lockfile.
  items:
    - id: it-fcf1ac30dddcf1d9
      kind: correction
      body: The agent ran npm in a pnpm repository.
      weight: hard
      status: acted
      status_reason: It redid the install with pnpm.
      topic: package_manager
    - id: it-0972f6f4e56bee87
      kind: parameter
      body: Use pnpm; never run npm.
      weight: hard
      resolved_to: package_manager=pnpm
      topic: package_manager
      quote: Never run npm in this repo
      broken_by:
        - command: npm
          example: npm install
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample

- id: jd-26cd06593c3d4b29
  prompt: cc-42aac2e12f8d544a
  said: Why does the first render take two seconds? Also write a test for the pane.
  items:
    - id: it-b621898572132ace
      kind: question
      body: Why does the preview's first render take two seconds?
      weight: preference
      topic: first_render
    - id: it-0f0343b7c94929db
      kind: directive
      body: Write a test for the preview pane.
      weight: hard
      status: acted
      status_reason: Four tests were written and pass.
      topic: preview
    - id: it-de68cca18568cbef
      kind: directive
      class: habit
      body: Write a test with each change.
      weight: hard
      topic: tests_with_changes
      quote: Also write a test for the pane.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample
