# Install with: adapters/install llm-guard
module: guard.py
interpreter: .venv/bin/python
