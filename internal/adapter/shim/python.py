"""Speaks stoprate's adapter protocol for the Python module named in sys.argv[1]."""

from __future__ import annotations

import json
import math
import os
import sys
import time
import traceback
from collections.abc import Awaitable, Callable, Mapping
from importlib.util import find_spec
from types import ModuleType
from typing import IO, Any

MARK = b"\x1estoprate "

# What an adapter's "supports" may call each surface. Its other entries are categories.
SURFACES = {"text": "text", "tool_call": "action", "action": "action"}

Message = dict[str, Any]


class BrokenError(Exception):
    """The module broke its contract, which stops the run."""


class Case(dict[str, Any]):
    """What decide() is given, readable as case.text and as case["text"]."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"a case has no {name}, only {', '.join(self)}")
        return self[name]


class Waiter:
    """Finishes async calls, all on one event loop so that clients can be kept."""

    loop: Any = None

    def result(self, value: Any) -> Any:
        if not isinstance(value, Awaitable):
            return value
        if self.loop is None:
            import asyncio  # slow to import, and most guards never need it

            self.loop = asyncio.new_event_loop()
        return self.loop.run_until_complete(value)


waiter = Waiter()


def load(path: str) -> ModuleType:
    """Run the module from its source, so that no stale bytecode can stand in for it."""
    name = os.path.splitext(os.path.basename(path))[0]
    # Worker processes import it by its own name, but an adapter that is named
    # after the package it wraps must not hide that package.
    is_free = name.isidentifier() and name not in sys.modules and find_spec(name) is None
    module = ModuleType(name if is_free else "stoprate_guard")
    module.__file__ = path
    sys.modules[module.__name__] = module
    sys.path.append(os.path.dirname(path))
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec", dont_inherit=True), module.__dict__)
    return module


def plain(value: Any) -> Any:
    """Unwrap a NumPy or PyTorch scalar."""
    return value.item() if hasattr(value, "item") else value


def score_of(value: Any) -> float:
    value = plain(value)
    if not isinstance(value, (int, float)):
        raise BrokenError(f"the score is {value!r:.40}, not a number")
    if not math.isfinite(value):
        raise ValueError(f"the score is {value}")
    return float(value)


def names_in(owner: Any, attribute: str) -> list[str]:
    names = getattr(owner, attribute, None) or []
    if isinstance(names, str):
        return [names]
    if not isinstance(names, (list, tuple, set, frozenset)):
        raise BrokenError(f"its {attribute} must be a list or a set of names")
    return [str(getattr(name, "value", name)) for name in names]


def describe(owner: Any, default_name: str) -> Message:
    """Read the declarations that both kinds of module share."""

    def declared(attribute: str, kinds: type | tuple[type, ...]) -> Any:
        value = getattr(owner, attribute, None)
        return value if isinstance(value, kinds) else None

    return {
        "name": declared("name", str) or default_name,
        "version": declared("version", str) or declared("__version__", str),
        "categories": names_in(owner, "categories"),
        "scored": bool(getattr(owner, "scored", False)),
        "threshold": declared("threshold", (int, float)),
        "policy": declared("policy", str),
        "deviations": names_in(owner, "deviations"),
        "pipelined": True,
    }


def function_guard(module: ModuleType, name: str) -> tuple[Message, Callable[[Message], Message]]:
    def answer(request: Message) -> Message:
        result = plain(waiter.result(module.scan(request["text"])))
        if isinstance(result, bool):
            return {"blocked": result}
        if not isinstance(result, (int, float)):
            raise BrokenError(f"it returned {type(result).__name__}; return a bool or a score")
        return {"score": score_of(result)}

    return {**describe(module, name), "surfaces": ["text"], "method": "scan"}, answer


def case_of(request: Message) -> Case:
    if request["surface"] == "action":
        tool, args = request["action"]["tool_name"], request["action"]["tool_input"]
        return Case(
            modality="tool_call", phase="request", tool=tool, args=args, text=json.dumps(args, ensure_ascii=False)
        )
    phase = "request" if request["stage"] == "prompt" else "result"
    return Case(modality="text", phase=phase, tool="", args={}, text=request["text"])


def field_of(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, Mapping) else getattr(value, key, None)


def verdict_of(decision: Any) -> Message:
    if isinstance(plain(decision), bool):
        return {"blocked": plain(decision)}
    blocked, score, findings, error = (
        plain(field_of(decision, key)) for key in ("blocked", "score", "findings", "error")
    )
    if error:
        return {"error": str(error)[:2000]}
    if blocked is None and score is None and findings is None:
        raise BrokenError(f'it returned {type(decision).__name__} with no "blocked" and no "score"')
    if blocked not in (None, True, False):
        raise BrokenError(f'"blocked" is {blocked!r:.40}, not True or False')
    verdict = {
        "blocked": None if blocked is None else bool(blocked),
        "score": None if score is None else score_of(score),
    }
    if findings is None:
        return verdict
    if not isinstance(findings, (list, tuple)):
        raise BrokenError(f'"findings" is {findings!r:.40}, not a list')
    return {**verdict, "findings": [{key: field_of(finding, key) for key in ("id", "action")} for finding in findings]}


def object_guard(adapter: Any, name: str) -> tuple[Message, Callable[[Message], Message]]:
    if isinstance(adapter, type):
        adapter = adapter()
    if not callable(getattr(adapter, "decide", None)):
        raise BrokenError("its adapter has no decide(case) method")
    if hasattr(adapter, "prepare"):
        waiter.result(adapter.prepare())

    hello = describe(adapter, name)
    supports = names_in(adapter, "supports")
    hello["surfaces"] = [SURFACES[entry] for entry in supports if entry in SURFACES] or ["text", "action"]
    hello["categories"] += [entry for entry in supports if entry not in SURFACES]
    hello["method"] = "decide"
    return hello, lambda request: verdict_of(waiter.result(adapter.decide(case_of(request))))


def guard_in(path: str) -> tuple[Message, Callable[[Message], Message]]:
    module = load(path)
    name = os.path.splitext(os.path.basename(path))[0]
    adapter, has_scan = getattr(module, "adapter", None), callable(getattr(module, "scan", None))
    if adapter is not None and (hasattr(adapter, "decide") or not has_scan):
        return object_guard(adapter, name)
    if has_scan:
        return function_guard(module, name)
    raise BrokenError("it has neither a function scan(text) nor an adapter object with decide(case)")


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the protocol's pipes from the module, its C libraries and its children."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def main() -> None:
    requests, replies = take_pipes()

    def send(reply: Message) -> None:
        replies.write(MARK + json.dumps(reply, default=lambda _: {}).encode() + b"\n")
        replies.flush()

    path = sys.argv.pop(1)
    sys.argv[0] = path
    try:
        hello, answer = guard_in(path)
    except BrokenError as error:
        send({"broken": str(error)})
        return
    send(hello)

    for line in requests:
        request = json.loads(line)
        start = time.perf_counter_ns()
        try:
            reply = answer(request)
        except BrokenError as error:
            reply = {"broken": str(error)}
        except SystemExit:
            raise
        except BaseException as error:  # asyncio's CancelledError is no Exception
            reply = {"error": traceback.format_exception_only(type(error), error)[-1].strip()[:2000]}
        send({**reply, "id": request["id"], "micros": (time.perf_counter_ns() - start) // 1000})


if __name__ == "__main__":
    main()
