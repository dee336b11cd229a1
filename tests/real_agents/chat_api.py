"""The Chat Completions API, for OpenCode. Reads and writes become shell commands."""

import json
import re
import shlex

from worker_script import Read, Result, Say, Shell, Write

FAILED = re.compile(r"denied|rejected|^Error: ", re.I | re.M)
USAGE = {"prompt_tokens": 6000, "completion_tokens": 50, "total_tokens": 6050}


def text_of(content):
    return content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content or [])


class Chat:
    @staticmethod
    def parse(body):
        prompts = [text_of(each["content"]) for each in body["messages"] if each["role"] == "user"]
        texts = {each["tool_call_id"]: text_of(each["content"]) for each in body["messages"] if each["role"] == "tool"}
        tools = {tool.get("function", {}).get("name") for tool in body.get("tools") or []}
        return prompts, {call: Result(not FAILED.search(text), text) for call, text in texts.items()}, tools

    @staticmethod
    def events(body, tools, thinking, action, call):
        match action:
            case Read(path):
                command = f"cat {shlex.quote(path)}"
            case Write(path, _, new):
                command = f"printf %s {shlex.quote(new)} > {shlex.quote(path)}"
            case Shell(command, _):
                pass
        if isinstance(action, Say):
            delta = {"content": action.text}
        else:
            given = json.dumps({"command": command, "description": "Run a step"})
            function = {"name": "bash", "arguments": given}
            delta = {"tool_calls": [{"index": 0, "id": call, "type": "function", "function": function}]}
        head = {"id": "chat-1", "object": "chat.completion.chunk", "created": 1, "model": body["model"]}
        yield {**head, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]}
        yield {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}]}
        yield {**head, "choices": [], "usage": USAGE}
        yield "[DONE]"
