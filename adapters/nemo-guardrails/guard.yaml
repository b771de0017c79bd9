# Install with: adapters/install nemo-guardrails
module: guard.py
interpreter: .venv/bin/python
env:
  DO_NOT_TRACK: "1"
