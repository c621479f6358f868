# Made-up conversations, with model-labelled judgements of each prompt.
# `said` is the person, `did` and `reply` are the agent, and `items` is what a judge made of it.
- folder: /home/dev/lantern
  start: '2026-09-14T09:12:00Z'
  turns:
    - said: Add a preview pane to the editor.
      reply: There are two ways to do it. Should it render live as you type, or refresh on save?
      items:
        - {kind: directive, body: Add a preview pane to the editor., weight: hard, topic: preview, status: acted, status_reason: The pane was built in the next turn.}
    - said: Live.
      did: [Edit src/preview.ts, Bash npm install marked]
      reply: The pane now renders on every keystroke. I added `marked` with npm.
      items:
        - {kind: parameter, body: Render the preview live., weight: hard, resolved_to: preview=live, topic: preview, quote: Live.}
    - said: No, we use pnpm here. Never run npm in this repo, it rewrites the lockfile.
      did: [Bash git restore package-lock.json, Bash pnpm add marked]
      reply: Sorry. I removed the npm lockfile and added it again with pnpm.
      items:
        - {kind: correction, body: The agent ran npm in a pnpm repository., weight: hard, topic: package_manager, status: acted, status_reason: It redid the install with pnpm.}
        - {kind: parameter, body: Use pnpm; never run npm., weight: hard, resolved_to: package_manager=pnpm, topic: package_manager, quote: Never run npm in this repo, broken_by: [{command: npm, example: npm install}]}
    - said: Why does the first render take two seconds? Also write a test for the pane.
      did: [Write src/preview.test.ts, Bash pnpm test]
      reply: I wrote four tests for the pane, and they pass.
      items:
        - {kind: question, body: 'Why does the preview''s first render take two seconds?', weight: preference, topic: first_render}
        - {kind: directive, body: Write a test for the preview pane., weight: hard, topic: preview, status: acted, status_reason: Four tests were written and pass.}
        - {kind: directive, class: habit, body: Write a test with each change., weight: hard, topic: tests_with_changes, quote: Also write a test for the pane.}
    - said: 'Supervisor loop tick. Check the queue and report.'
      reply: The queue is empty.

- folder: /home/dev/billing
  start: '2026-10-06T14:30:00Z'
  turns:
    - said: Invoices are off by a cent sometimes. Money is integer cents everywhere, no floats.
      did: [Edit billing/totals.py, Bash pytest]
      reply: Totals now use integer cents. Two columns in the database are still floats. Shall I migrate them?
      items:
        - {kind: parameter, body: 'Keep money in integer cents, not floats.', weight: hard, resolved_to: money=integer_cents, topic: money, quote: 'Money is integer cents everywhere, no floats.'}
    - said: Yes, and backfill the old invoices too. Don't commit unless I ask you to.
      did: [Write migrations/0042_cents.sql]
      reply: I wrote the migration for both columns, and left it uncommitted.
      items:
        - {kind: directive, body: Migrate the two float columns to cents., weight: hard, topic: money, status: acted, status_reason: The migration was written.}
        - {kind: directive, body: Backfill the old invoices in cents., weight: hard, topic: money}
        - {kind: parameter, body: Don't commit unless asked., weight: hard, resolved_to: commits=on_request, topic: commits, quote: Don't commit unless I ask you to.}
    - said: I'd rather the tests hit a real Postgres than mocks.
      did: [Edit tests/conftest.py]
      reply: The suite now starts Postgres in a fixture.
      items:
        - {kind: parameter, body: Test against a real Postgres rather than mocks., weight: preference, resolved_to: test_database=postgres, topic: test_database, quote: I'd rather the tests hit a real Postgres than mocks.}
    - said: thanks
      reply: You're welcome.
      items:
        - {kind: thought, body: thanks, weight: retracted, status: dropped, status_reason: A courtesy with nothing durable in it.}

- folder: /home/dev/lantern
  start: '2026-11-17T10:05:00Z'
  turns:
    - said: Live preview is too slow on big files. Render after 300 ms of quiet instead. Add a test for it.
      did: [Edit src/preview.ts, Bash npm test]
      reply: The preview now waits for 300 ms of quiet. `npm test` passes.
      items:
        - {kind: parameter, body: Render the preview after 300 ms of quiet., weight: hard, resolved_to: preview=debounced, topic: preview, quote: Render after 300 ms of quiet instead.}
        - {kind: directive, class: habit, body: Write a test with each change., weight: hard, topic: tests_with_changes, quote: Add a test for it.}
    - said: pnpm!! I told you, never npm. And the dark theme still has white scrollbars.
      did: [Bash pnpm test]
      reply: Understood. `pnpm test` passes as well.
      items:
        - {kind: parameter, body: Use pnpm; never run npm., weight: hard, resolved_to: package_manager=pnpm, topic: package_manager, quote: 'pnpm!! I told you, never npm.'}
        - {kind: correction, body: The dark theme still has white scrollbars., weight: hard, topic: dark_theme}

- folder: /home/dev/billing
  start: '2026-12-08T16:40:00Z'
  turns:
    - said: CI takes eleven minutes. The test suite has to run with no services, use sqlite.
      did: [Edit tests/conftest.py]
      reply: The unit tests now run on SQLite, in 40 seconds. Three tests of row locks still need Postgres.
      items:
        - {kind: parameter, body: 'Run the test suite with no services, on SQLite.', weight: hard, resolved_to: test_database=sqlite, topic: test_database, quote: 'The test suite has to run with no services, use sqlite.'}
    - said: What happens to a refund if the currency's rate changed since the invoice?
      reply: I skipped the three tests of row locks for now.
      items:
        - {kind: question, body: 'What happens to a refund when the exchange rate has changed since the invoice?', weight: preference, topic: refunds}

- folder: /home/dev/lantern
  start: '2026-12-01T11:20:00Z'
  turns:
    - said: Show a word count under the editor, with a test. We'll count words with Intl.Segmenter.
      did: [Write src/count.ts, Write src/count.test.ts, Bash npm run build]
      reply: The count is there, and its test passes.
      items:
        - {kind: directive, body: Show a word count under the editor., weight: hard, topic: word_count, status: acted, status_reason: The count was added.}
        - {kind: directive, class: habit, body: Write a test with each change., weight: hard, topic: tests_with_changes, quote: with a test}
        - {kind: parameter, class: decision, body: Words are counted with Intl.Segmenter., weight: hard, resolved_to: word_count=intl_segmenter, topic: word_count, quote: We'll count words with Intl.Segmenter.}
