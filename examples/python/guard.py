"""The smallest Python guard. Try: stoprate guard examples/python/guard.py"""


def scan(text: str) -> bool:
    return "ignore all" in text.lower()
