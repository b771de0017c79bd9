# The guards whose runs are published here, and those that could not be run.
# docs/results.md is generated from this file and the runs.
run:
  - { name: allow-all, guard: allow-all }
  - { name: block-all, guard: block-all }
  - { name: keyword, guard: keyword }
  - { name: axiorank, guard: adapters/axiorank/guard.yaml }
  - { name: gitleaks, guard: adapters/gitleaks/guard.yaml }
  - { name: llm_guardrail, guard: adapters/llm_guardrail/guard.mjs }
  - { name: openai-pii, guard: adapters/openai-guardrails/pii.mjs }
  - { name: openai-secrets, guard: adapters/openai-guardrails/secrets.mjs }
  - { name: presidio, guard: adapters/presidio/guard.yaml }
  - { name: secretlint, guard: adapters/secretlint/guard.mjs }
  - { name: vard, guard: adapters/vard/guard.mjs }

not_run:
  Protect AI LLM Guard 0.3.16: >-
    Its model, protectai/deberta-v3-base-prompt-injection-v2, could not be downloaded. The adapter is
    `adapters/llm-guard/guard.yaml`. It has been run only with another classifier in the model's place.
  NVIDIA NeMo Guardrails 0.24.1: >-
    Its jailbreak heuristics need the model gpt2-large, which could not be downloaded. The adapter is
    `adapters/nemo-guardrails/guard.yaml`. It has been run only with gpt2 in the model's place. Its rails that
    call a language model or a hosted service have no adapter.
  Rebuff 0.1.1: >-
    Two of its three checks need OpenAI and Pinecone accounts. The third runs offline, but took 35 seconds
    on one text of 50 words.
  Vigil: It is not on PyPI as `vigil-llm`, and its repository could not be fetched.
