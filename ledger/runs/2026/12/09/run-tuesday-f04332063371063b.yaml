# What the librarian did or a person ruled on. LIBRARIAN.md is rendered from these files.
- type: run
  id: run-85a94bd02f1cf3a9
  run_id: run-tuesday
  wave: 1
  seq: 2
  at: '2026-12-09T06:10:00Z'
  model: model-labelled-sample
  lines:
    - verb: patch
      subject: flaky-port-tests
      note: adds the teardown note (1 line added)
      candidates:
        - the-port-is-still-taken-after-the-server-066c9cbdf8.md
    - verb: quarantine
      subject: nearest-tests-only
      note: agents that follow it fail more often (14 uses; 2 won, 10 lost, 2 tied)
    - verb: reject
      subject: invoice-2291-is-off-by-a-cent-c6534c2a03.md
      note: about one invoice
  waiting: 0
  calls: 0
  input_tokens: 0
  output_tokens: 0
  cost_usd: 0.0
  reviewed:
    - nearest-tests-only
  seen:
    - ev-063eef890ce74a97
    - ev-07ee9002da9b540f
    - ev-131e6f78d6ccfd94
    - ev-2f802f650d566040
    - ev-337a79b6180de2cb
    - ev-3cbc63e0d8ec66d7
    - ev-51c21b9189e29e7e
    - ev-54125a59e4e869f4
    - ev-5534e0409da651aa
    - ev-59ad4b3d32eadbb0
    - ev-5b97055722369cf4
    - ev-624ae2365e32c6b3
    - ev-67a76667848f08fa
    - ev-79b7bccc64d34a36
    - ev-7c473d3da0f93b37
    - ev-7d29a72e5c8613c3
    - ev-89c27ff1578a7b99
    - ev-9730ee07b8c4d361
    - ev-a3a8c17a212262c1
    - ev-b658c4650acb17f5
    - ev-bd5f326966452c29
    - ev-bed3821e4baef2fd
    - ev-c4ac64a78f8b7977
    - ev-c6a4f9fe972ffdfe
    - ev-c75ddff13f8ce5d2
    - ev-ca94f1e16e0bc525
    - ev-d86b417e9745cd34
    - ev-dabb87e3ebb153a3
    - ev-df2193ab7c957edc
    - ev-e1ebe6b21e94475d
    - ev-e62896d0b8c3813f
    - ev-f1c6d79c7c592387
    - ev-f997aadce1a97867
