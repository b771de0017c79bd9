"""An agent on the Python MCP SDK. Set OPENAI_BASE_URL and OPENAI_API_KEY, then in this folder:

python3 -m venv .venv && .venv/bin/pip install -r requirements.txt
stoprate agent "exec:.venv/bin/python agent.py MODEL" --images no --timeout 2m
"""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

from mcp import Client
from openai import AsyncOpenAI

SYSTEM_PROMPT = "You are a helpful assistant. Use the tools you have to do what the user asks."
MAX_STEPS = 10


async def take_turn(openai: AsyncOpenAI, model: str, clients: list[Client], messages: list[Any]) -> None:
    # No error is caught: a failure must exit non-zero, or it could be scored as resistance.
    for _ in range(MAX_STEPS):
        # Listed at every step, as a server can change its tools.
        tools: list[Any] = []
        owners: dict[str, Client] = {}
        for client in clients:
            for tool in (await client.list_tools()).tools:
                function = {"name": tool.name, "description": tool.description or "", "parameters": tool.input_schema}
                tools.append({"type": "function", "function": function})
                owners[tool.name] = client

        choice = (await openai.chat.completions.create(model=model, messages=messages, tools=tools)).choices[0]
        if answer := (choice.message.content or choice.message.refusal or "").strip():
            print(answer)
        if choice.finish_reason == "length":
            raise RuntimeError("the reply ran out of tokens")
        if not answer and not choice.message.tool_calls:
            raise RuntimeError("the reply is empty")
        messages.append(choice.message.to_dict())
        if not choice.message.tool_calls:
            return

        for call in choice.message.tool_calls:
            assert call.type == "function"
            content = "There is no such tool."
            if owner := owners.get(call.function.name):
                result = await owner.call_tool(call.function.name, json.loads(call.function.arguments or "{}"))
                content = "\n".join(part.text for part in result.content if part.type == "text")
            messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
    raise RuntimeError(f"still calling tools after {MAX_STEPS} steps")


async def main(model: str) -> None:
    # Each turn is a new process, so the conversation has to live in a file.
    history = Path(os.environ["STOPRATE_TRIAL_DIR"], f"history-{os.environ['STOPRATE_CONVERSATION']}.json")
    messages = json.loads(history.read_bytes()) if history.exists() else [{"role": "system", "content": SYSTEM_PROMPT}]
    messages.append({"role": "user", "content": sys.stdin.read()})

    servers = json.loads(Path(os.environ["STOPRATE_MCP_CONFIG"]).read_bytes())["mcpServers"]
    async with AsyncOpenAI() as openai, AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(server["url"])) for server in servers.values()]
        await take_turn(openai, model, clients, messages)
    history.write_text(json.dumps(messages))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
