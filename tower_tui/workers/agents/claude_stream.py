"""Makes `claude -p --output-format stream-json` readable. In its plain format nothing is printed until the end."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

MAX_CALL_LENGTH = 200


def readable(lines: Iterable[str]) -> list[str]:
    shown: list[str] = []
    for line in lines:
        try:
            said = [part for text in _texts(json.loads(line)) for part in text.splitlines()]
        except (ValueError, LookupError, TypeError, AttributeError):
            is_cut_short = line.startswith("{") or line.endswith("}")
            said = [] if is_cut_short else [line]
        if shown[-len(said) :] != said:  # the result repeats the last message
            shown += said
    return shown


def _texts(message: dict[str, Any]) -> Iterator[str]:
    if message["type"] == "result":
        yield from [message.get("result") or "", *message.get("errors", [])]
    elif message["type"] == "assistant":
        for block in message["message"]["content"]:
            if block["type"] == "text":
                yield block["text"]
            elif block["type"] == "tool_use":
                subject = str(next(iter(block["input"].values()), "")).partition("\n")[0]
                yield f"> {block['name']} {subject}"[:MAX_CALL_LENGTH]
