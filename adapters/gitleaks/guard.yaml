# Install with: adapters/install gitleaks
command: ./guard
