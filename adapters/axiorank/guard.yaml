# Install with: adapters/install axiorank
module: guard.py
interpreter: .venv/bin/python
