"""A scripted model on loopback: the Messages API (Claude Code), the Responses API (Codex) and that of chat_api.py.

In --folder it writes calls.jsonl: each session's start, and each tool call with its result. If a file `fault` is there,
it answers with that error: `NAME [AFTER [SECONDS]]`. AFTER is how many responses each conversation gets first, and the
fault lifts SECONDS after it first struck. A file `headers.json` adds headers to each response, such as a quota.
"""

import argparse
import json
import re
import shlex
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from chat_api import Chat, text_of
from worker_script import Read, Result, Say, Shell, Think, Write, play

LAPSED = "OAuth authentication is currently not allowed for this organization."
SESSIONS = {}
LIFTS = {}  # by the fault's name


def fault_reply(name):
    """The status, the error and the headers. One body serves both APIs."""
    reset = LIFTS[name]
    limit = {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": str(reset),
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
        "retry-after": "3600",  # or the client would wait by itself
    }
    return {
        "401": (401, {"type": "authentication_error", "message": "invalid x-api-key"}, {}),
        "429": (429, {"type": "rate_limit_error", "message": "Rate limited"}, {"retry-after": "1"}),
        "529": (529, {"type": "overloaded_error", "message": "Overloaded"}, {}),
        "403": (403, {"type": "permission_error", "message": LAPSED}, {}),
        "404": (404, {"type": "not_found_error", "code": "model_not_found", "message": "model: gone"}, {}),
        "usage-limit": (
            429,
            {"type": "usage_limit_reached", "message": "Usage limit reached", "resets_at": reset},
            limit,
        ),
    }[name]


def log(**facts):
    with (FOLDER / "calls.jsonl").open("a") as file:
        file.write(json.dumps({"at": time.strftime("%T"), **facts}, ensure_ascii=False) + "\n")


def role_in(prompts):
    """Tells conversations apart for an agent that names none in its headers."""
    found = re.search(r"\w+ for ticket \w+", "\n".join(prompts))
    return found[0] if found else "other"


def new_id(prefix):
    return prefix + uuid.uuid4().hex[:20]


class Session:
    def __init__(self, key, prompt):
        self.key, self.script, self.responses = key, play(prompt), 0
        self.call, self.action, self.prompts, self.is_over = None, None, 0, False

    def next(self, results, prompts):
        """A retried request, which lacks the last call's result, gets the same call again."""
        result = results.get(self.call)
        if self.call and result is None:
            return self.action
        if result:
            shown = [str(self.action[0]), *(["escalated"] if getattr(self.action, "escalate", False) else [])]
            log(session=self.key[-6:], did=[type(self.action).__name__, *shown], ok=result.ok, said=result.text[:400])
        self.responses += 1
        try:
            self.action = self.script.send(result)
        except StopIteration:
            self.action = Say(f"This conversation holds {len(prompts)} user messages and {len(results)} tool results.")
        self.is_over = isinstance(self.action, Say)
        self.call = new_id("call_") if isinstance(self.action, (Read, Write, Shell)) else None
        return self.action


class Messages:
    @staticmethod
    def parse(body):
        prompts, results = [], {}
        for message in (m for m in body["messages"] if m["role"] == "user"):
            if text := text_of(message["content"]).strip():
                prompts.append(text)
            for part in message["content"] if isinstance(message["content"], list) else []:
                if part["type"] == "tool_result":
                    results[part["tool_use_id"]] = Result(not part.get("is_error"), text_of(part.get("content")))
        return prompts, results, {tool["name"] for tool in body.get("tools", [])}

    @staticmethod
    def events(body, tools, thinking, action, call):
        usage = {
            "input_tokens": 1000,
            "cache_read_input_tokens": 5000,
            "cache_creation_input_tokens": 0,
            "output_tokens": 1,
        }
        message = {"id": new_id("msg_"), "type": "message", "role": "assistant", "model": body["model"], "content": []}
        yield {"type": "message_start", "message": {**message, "usage": usage}}
        index = 0
        if thinking:
            yield {"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}
            for _ in range(int(thinking)):
                time.sleep(1)
                yield {
                    "type": "content_block_delta",
                    "index": 0,
                    "delta": {"type": "thinking_delta", "thinking": "Hm. "},
                }
            yield {"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": "x"}}
            yield {"type": "content_block_stop", "index": 0}
            index = 1
        match action:
            case Say(text):
                block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
            case Read(path):
                name, given = "Read", {"file_path": path}
            case Write(path, None, new):
                name, given = "Write", {"file_path": path, "content": new}
            case Write(path, old, new):
                name, given = "Edit", {"file_path": path, "old_string": old, "new_string": new}
            case Shell(command, _):
                name, given = "Bash" if "Bash" in tools else "bash", {"command": command, "description": "Run a step"}
        if call:
            block = {"type": "tool_use", "id": call, "name": name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": {"output_tokens": 50},
        }
        yield {"type": "message_stop"}


class Responses:
    """Codex's default model has one tool, `exec`, whose JavaScript calls the others."""

    SHELL = """let r = await tools.exec_command(%s), out = r.output;
while (r.exit_code == null) {
  r = await tools.write_stdin({session_id: r.session_id, chars: "", yield_time_ms: 30000});
  out += r.output
}
if (r.exit_code) throw out; text(out)"""
    CELL = '// @exec: {"yield_time_ms": 600000}\ntry { %s } catch (e) { text("MOCK_FAILED " + e) }'

    @staticmethod
    def parse(body):
        prompts, results = [], {}
        for item in body["input"]:
            if item.get("role") == "user":
                prompts.append(text_of(item["content"]))
            elif item.get("type", "").endswith("_call_output"):
                text = text_of(item["output"])
                results[item["call_id"]] = Result(not re.search("MOCK_FAILED|^Script failed|^aborted", text), text)
        has_tools = body.get("tools") or any(item.get("type") == "additional_tools" for item in body["input"])
        is_side_request = body.get("text", {}).get("format")  # such as naming the thread
        return prompts, results, {"exec"} if has_tools and not is_side_request else set()

    @classmethod
    def events(cls, body, tools, thinking, action, call):
        response = {"id": new_id("resp_")}
        yield {"type": "response.created", "response": response}
        if thinking:
            item = {"type": "reasoning", "id": new_id("rs_"), "summary": []}
            yield {"type": "response.output_item.added", "output_index": 0, "item": item}
            for _ in range(int(thinking)):
                time.sleep(1)
                yield {
                    "type": "response.reasoning_summary_text.delta",
                    "item_id": item["id"],
                    "summary_index": 0,
                    "delta": "Hm. ",
                }
            yield {"type": "response.output_item.done", "output_index": 0, "item": item}
        match action:
            case Say(text):
                item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
            case Read(path):
                code = cls.SHELL % json.dumps({"cmd": f"cat {shlex.quote(path)}"})
            case Write(path, old, new):
                head = [f"*** Add File: {path}"] if old is None else [f"*** Update File: {path}", "@@"]
                lines = [*("-" + line for line in (old or "").splitlines()), *("+" + line for line in new.splitlines())]
                patch = "\n".join(["*** Begin Patch", *head, *lines, "*** End Patch"])
                code = f"text(await tools.apply_patch({json.dumps(patch)}))"
            case Shell(command, escalate):
                more = {"sandbox_permissions": "require_escalated", "justification": "May I?"} if escalate else {}
                code = cls.SHELL % json.dumps({"cmd": command, **more})
        if call:
            item = {"type": "custom_tool_call", "call_id": call, "name": "exec", "input": cls.CELL % code}
        item["id"] = new_id("item_")
        yield {
            "type": "response.output_item.added",
            "output_index": 1,
            "item": {**item, "content": []} if not call else item,
        }
        if not call:
            yield {"type": "response.output_text.delta", "item_id": item["id"], "delta": action.text}
        yield {"type": "response.output_item.done", "output_index": 1, "item": item}
        usage = {
            "input_tokens": 6000,
            "input_tokens_details": {"cached_tokens": 5000},
            "output_tokens": 50,
            "total_tokens": 6050,
        }
        yield {"type": "response.completed", "response": {**response, "usage": usage}}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.reply(404, {})

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0)))
        apis = {"messages": Messages, "responses": Responses, "completions": Chat}
        api = apis.get(self.path.partition("?")[0].rpartition("/")[2])
        if not api:
            return self.reply(404, {})
        body = json.loads(raw)
        prompts, results, tools = api.parse(body)
        if not tools & {"Bash", "bash", "exec"}:
            log(side_request=prompts[-1][:200])
            if not body.get("stream"):
                return self.reply(404, {})
            return self.stream(api.events(body, tools, 0, Say("Mock"), None))
        key = self.headers.get("x-claude-code-session-id") or self.headers.get("thread-id") or role_in(prompts)
        if key not in SESSIONS:
            SESSIONS[key] = Session(key, "\n".join(prompts))
            log(session=key[-6:], began=body["model"], has_key="x-api-key" in self.headers)
        session = SESSIONS[key]
        if session.is_over and len(prompts) > session.prompts:  # resumed for more work
            session = SESSIONS[key] = Session(key, "\n".join(prompts))
        session.prompts = len(prompts)
        if "A message from the operator" in raw.decode():
            log(session=key[-6:], told=re.findall(r"A message from the operator: ([\w ]+)", raw.decode()))
        words = (FOLDER / "fault").read_text().split() if (FOLDER / "fault").exists() else [""]
        name, after, seconds = [*words, *["", 0, 3600][len(words) :]]
        if (
            name
            and session.responses >= int(after)
            and time.time() < LIFTS.setdefault(name, int(time.time()) + int(seconds))
        ):
            log(session=key[-6:], fault=name)
            status, error, headers = fault_reply(name)
            return self.reply(status, {"type": "error", "error": error}, headers)
        action, thinking = session.next(results, prompts), 0
        if isinstance(action, Think):
            action, thinking = session.next(results, prompts), action.seconds
        self.stream(api.events(body, tools, thinking, action, session.call))
        return None

    def reply(self, status, body, headers=()):
        data = json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(data), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def stream(self, events):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        extra = FOLDER / "headers.json"
        for name, value in json.loads(extra.read_text() if extra.exists() else "{}").items():
            self.send_header(name, str(value))
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
            self.wfile.write(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8399)
    parser.add_argument("--folder", type=Path, required=True)
    options = parser.parse_args()
    FOLDER = options.folder
    ThreadingHTTPServer(("127.0.0.1", options.port), Handler).serve_forever()
