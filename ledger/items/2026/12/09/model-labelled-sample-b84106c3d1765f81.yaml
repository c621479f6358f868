# What prompts meant. To veto an exclusion, add `keep: true` under its `prompt:` line.
- id: jd-103a089a6dcdb31f
  prompt: cc-ca91afeb94816222
  said: Show a word count under the editor, with a test.
  items:
    - id: it-df8e23872ec13434
      kind: directive
      body: Show a word count under the editor.
      weight: hard
      status: acted
      status_reason: The count was added.
      topic: word_count
    - id: it-ed214537e6b591af
      kind: directive
      class: habit
      body: Write a test with each change.
      weight: hard
      topic: tests_with_changes
      quote: with a test
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample
