"""An agent that speaks the Agent Client Protocol as the real ones were seen to, and runs nothing.

Its argument is a JSON list of turns, and each turn a list of steps:

    ["call", TOOL_CALL]   asks for permission; a refusal ends the turn      ["say", TEXT]
    ["update", KIND, {}]  sends any other update                            ["error", CODE, TEXT]
    ["await", FILE]       waits until the file exists                       ["die", TEXT]

It appends all that it hears to the file in HEARD.
"""

import json
import os
import sys
import time
from pathlib import Path

OPTIONS = [{"optionId": kind, "name": kind, "kind": kind} for kind in ("allow_always", "allow_once", "reject_once")]
TOKENS = {"content": {"type": "text", "text": ""}, "_meta": {"usage": {"totalTokens": 100}}}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def update(kind, /, **fields):
    send(method="session/update", params={"sessionId": "s1", "update": {"sessionUpdate": kind, **fields}})


def hear():
    line = sys.stdin.readline() or sys.exit()
    with Path(os.environ["HEARD"]).open("a", encoding="utf-8") as heard:
        heard.write(line)
    return json.loads(line)


def is_allowed(call):
    update("tool_call", **call)
    send(id=0, method="session/request_permission", params={"sessionId": "s1", "toolCall": call, "options": OPTIONS})
    while "result" not in (answer := hear()):
        pass
    allowed = answer["result"]["outcome"].get("optionId") == "allow_once"
    update("tool_call_update", toolCallId=call["toolCallId"], status="completed" if allowed else "failed")
    return allowed


def play(steps):
    update("agent_message_chunk", **TOKENS)
    for number, step in enumerate(steps):
        match step:
            case ["call", call] if not is_allowed({"toolCallId": str(number), "title": "ls", **call}):
                break
            case ["say", text]:
                for letter in text:
                    update("agent_message_chunk", content={"type": "text", "text": letter})
            case ["update", kind, fields]:
                update(kind, **fields)
            case ["await", file]:
                while not Path(file).exists():
                    time.sleep(0.02)
            case ["error", code, text]:
                return {"error": {"code": code, "message": text}}
            case ["die", text]:
                sys.exit(text)
    return {"result": {"stopReason": "end_turn"}}


def main(turns):
    while True:
        request = hear()
        match request.get("method"):
            case "initialize":
                send(id=request["id"], result={"protocolVersion": 1, "agentCapabilities": {"loadSession": True}})
            case "session/new":
                send(id=request["id"], result={"sessionId": "s1"})
            case "session/load":
                update("agent_message_chunk", **TOKENS)  # the old conversation, replayed
                send(id=request["id"], result={})
            case "session/prompt":
                send(id=request["id"], **play(turns.pop(0) if turns else []))


if __name__ == "__main__":
    main(json.loads(bytes.fromhex(sys.argv[1])))
