# Install with: adapters/install presidio
module: guard.py
interpreter: .venv/bin/python
