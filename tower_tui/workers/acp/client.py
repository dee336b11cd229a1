"""Takes an agent through one prompt over the Agent Client Protocol.

The agent speaks on its stdin and stdout, so its client has to outlive the tower. To the launcher this process is the
worker. In an attempt it reads the prompt from the attempt's folder; outside one it reads stdin, and prints the answer.
"""

import argparse
import asyncio
import json
import logging
import os
import sys
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import acp
from acp.schema import TextContentBlock

from tower_tui.workers import hook
from tower_tui.workers.acp.session import Session

_MOST_TURNS = 50  # each refusal can cost one
_LONGEST_LINE = 64 * 1024 * 1024  # a message can hold a whole file
_SECONDS_TO_FALL_SILENT = 1.0
_COMPLAINTS_QUOTED = 5
# What the protocol's own error codes mean, in words that `agents/faults.py` knows.
_CODES = {-32000: "Authentication is required.", -32003: "Usage limit reached.", -32004: "Overloaded."}


class Failure(Exception):
    pass


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("--folder", type=Path)
    parser.add_argument("--resume")
    parser.add_argument("--model", help="set through the protocol, for an agent that has no flag for it")
    parser.add_argument("--ask-operator", action="store_true")
    parser.add_argument("--title-is-command", action="store_true")
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    logging.disable(logging.CRITICAL)  # the library logs whatever an agent adds to the protocol
    prompt = (options.folder / hook.PROMPT).read_bytes() if options.folder else sys.stdin.buffer.read()
    session = Session(options.folder, options.ask_operator, options.title_is_command)
    if options.folder:
        hook.note(options.folder, hook.summary({"hook_event_name": "SessionStart"}))
    try:
        asyncio.run(_run(options, session, prompt.decode()))
    except (Failure, OSError) as error:
        session.note("error", words=str(error))
        print(error, file=sys.stderr)
        return 1
    if not options.folder:
        print(session.last_message)
    return 0


async def _run(options: argparse.Namespace, session: Session, prompt: str) -> None:
    transport = {"stderr": asyncio.subprocess.PIPE, "limit": _LONGEST_LINE}
    complaints: deque[str] = deque(maxlen=_COMPLAINTS_QUOTED)
    # Without `env` the library passes on only a few variables.
    spawned = acp.spawn_agent_process(cast(Any, session), *options.command, env=os.environ, transport_kwargs=transport)
    async with spawned as (agent, process):
        assert process.stderr
        listener = asyncio.create_task(_keep_last_lines(process.stderr, complaints))
        session.agent = agent
        try:
            await _converse(agent, session, await _open(agent, options), prompt)
        except acp.RequestError as error:
            details = json.dumps(error.data, ensure_ascii=False) if error.data else ""
            code = _CODES.get(error.code) or (f"Status {error.code}." if error.code > 0 else "")
            raise Failure(" ".join(filter(None, [code, str(error), details]))) from None
        except ConnectionError:
            await asyncio.wait([listener], timeout=_SECONDS_TO_FALL_SILENT)
            raise Failure("\n".join([f"{Path(options.command[0]).name} has ended.", *complaints])) from None
        finally:
            session.end_message()


async def _keep_last_lines(stream: asyncio.StreamReader, lines: deque[str]) -> None:
    async for line in stream:
        lines.append(line.decode(errors="replace").rstrip())


async def _open(agent: Any, options: argparse.Namespace) -> str:
    """Loads the earlier conversation, or begins a new one if that cannot be done. Returns the session's ID."""
    greeting = await agent.initialize(protocol_version=acp.PROTOCOL_VERSION)
    can_load = greeting.agent_capabilities and greeting.agent_capabilities.load_session
    opened, name, cwd = None, None, str(Path.cwd())
    if options.resume and can_load:
        with suppress(acp.RequestError):
            opened, name = await agent.load_session(cwd=cwd, session_id=options.resume, mcp_servers=[]), options.resume
    if name is None:
        opened = await agent.new_session(cwd=cwd, mcp_servers=[])
        name = opened.session_id
    if options.model:
        settings = getattr(opened, "config_options", None) or []
        if not (setting := next((each for each in settings if each.category == "model"), None)):
            raise Failure("Choosing a model is not supported by this agent. Leave out `model`, or use `{model}`.")
        await agent.set_config_option(session_id=name, config_id=setting.id, value=options.model)
    return str(name)


async def _converse(agent: Any, session: Session, name: str, prompt: str) -> None:
    session.is_live = True
    session.note("session", id=name)
    for _ in range(_MOST_TURNS):
        session.last_message = ""
        reply = await agent.prompt(session_id=name, prompt=[TextContentBlock(type="text", text=prompt)])
        session.end_message()
        session.note("turn", tokens=_tokens_of(reply))
        if session.last_message.startswith("Error: "):  # Copilot CLI says its errors as if the model had
            raise Failure(session.last_message)
        if not (prompt := session.next_prompt()):
            return


def _tokens_of(reply: Any) -> int | None:
    match reply.field_meta:
        case {"quota": {"token_count": {"input_tokens": int(read), "output_tokens": int(written)}}}:  # Gemini CLI
            return read + written
    return None


if __name__ == "__main__":
    raise SystemExit(main())
