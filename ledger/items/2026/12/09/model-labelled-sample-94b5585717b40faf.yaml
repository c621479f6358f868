# What prompts meant. To veto an exclusion, add `keep: true` under its `prompt:` line.
- id: jd-b2382d7a398a00bc
  prompt: cc-9a5be30230aa2e5d
  said: Show a word count under the editor, with a test. We'll count words with Intl.Segmenter.
  items:
    - id: it-c8477ec5300c2e3c
      kind: directive
      body: Show a word count under the editor.
      weight: hard
      status: acted
      status_reason: The count was added.
      topic: word_count
    - id: it-8e534653fd08e4b4
      kind: directive
      class: habit
      body: Write a test with each change.
      weight: hard
      topic: tests_with_changes
      quote: with a test
    - id: it-54c37bcd495c8072
      kind: parameter
      class: decision
      body: Words are counted with Intl.Segmenter.
      weight: hard
      resolved_to: word_count=intl_segmenter
      topic: word_count
      quote: We'll count words with Intl.Segmenter.
  at: '2026-12-09T06:10:00Z'
  by: model-labelled-sample
