"""The run in Control Tower's own words, for `## YOLO 歷程`."""

from datetime import datetime

from tower_tui.model.counters import Counters
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.run_log import LogKind
from tower_tui.model.state import Run

SIGNATURE = "（tower-tui）"  # ends a summary, so that it is not taken for another tower's entry

_MAX_QUOTE = 160
_CUES = {
    "exit": "（Worker 已結束，未回報）",
    "grace": "（逾時未回報，依工單收單）",
    "operator": "（使用者確認）",
    "file": "（工單已改）",
}
_BY = {"tower": "塔台代決", "operator": "使用者決定"}
_ENTRIES = {
    LogKind.YOLO_BEGAN: ("啟動", "{plan} 進入 yolo"),
    LogKind.DISPATCHED: ("派發", "{ticket}{row}"),
    LogKind.TAKEN_IN: ("完成", "{ticket} {status}{cue}"),
    LogKind.PREFIX_MISSING: ("補充", "回報 ID 缺前綴：收到 `{reported}`，對到 `{ticket}`"),
    LogKind.RESOLVED: ("補充", "決策 #{id}（{kind}）選 {option}：{action}"),
    LogKind.WITHDRAWN: ("補充", "決策 #{id}（{kind}）的原因已消失，撤回"),
    LogKind.RENEWED: ("補充", "{ticket} Renew #{count}（{by}）"),
    LogKind.WAITING: ("斷點 D", "{title} 在等使用者（{reason}）"),
    LogKind.ANSWERED: ("提問", "{ticket} {question} {asked} → {answer}（{by}）"),
    LogKind.MERGE_ORDERED: ("補充", "{ticket} 交由合併工單 {merge_ticket}（{mode}）"),
    LogKind.MERGED: ("合併", "{ticket} → {target} {commit}（{by}）"),
    LogKind.INTERRUPTED: ("使用者中斷", "{hold}{put_aside}"),
    LogKind.RESUMED: ("恢復", "繼續 yolo"),
    LogKind.TABLE_WRITTEN: ("補充", "{plan} 的拆單總表已更新"),
    LogKind.PLAN_OPENED: ("補充", "依 {ticket} 的建議開立 {plan}"),
}


def entry(log_entry: LogEntry) -> str | None:
    """The line for a happening, without its bullet, or None if it gets none."""
    data = log_entry.data
    if log_entry.what is LogKind.DECISION and not data["again"]:
        tag, text = _decision(log_entry)
    elif log_entry.what in _ENTRIES:
        tag, template = _ENTRIES[log_entry.what]
        words = {key: _one_line(str(value)) for key, value in data.items()}
        words["row"] = f"（第 {data['row']} 列）" if data.get("row") else ""
        words["cue"] = _CUES.get(data.get("cue", ""), "")
        words["by"] = _BY.get(data.get("by", ""), "")
        words["hold"] = "停止" if data.get("hold") == "stopped" else "暫停"
        words["put_aside"] = f"；擱置 {'、'.join(data['put_aside'])}，尚未送出" if data.get("put_aside") else ""
        text = template.format(**words)
    else:
        return None
    return f"[{tag}] {_time(log_entry.at)} — {text}".rstrip()


def counter_lines(counters: Counters, limit: int) -> list[str]:
    return [
        f"連續 FAILED／BLOCKED: {len(counters.streak)} / {limit}",
        f"最近 FAILED／BLOCKED 工單: {', '.join(counters.streak) or '無'}",
        f"本 session yolo 派發工單數: {counters.dispatched}",
        f"本 session 斷點觸發: {_stops(counters)}",
        f"本 session 提問: {counters.questions}",
    ]


def summary(plan: str, run: Run, ended: float, how: str) -> str:
    counters = run.counters
    figures = f"派發 {counters.dispatched}，{_stops(counters)}，提問 {counters.questions}"
    return f"{_time(run.began)} ~ {_time(ended)} — {plan} {how}：{figures}{SIGNATURE}"


def _decision(log_entry: LogEntry) -> tuple[str, str]:
    data = log_entry.data
    kind, first_fact = data["kind"], _one_line(data["text"].partition("\n")[0].partition(": ")[2])
    subject = " ".join(filter(None, [data["ticket"], first_fact]))
    if kind == "question":
        return "提問", f"{subject} → 等使用者決定（已提醒）"
    tag = f"斷點 {kind[0]}" if kind[0].isupper() else "補充"
    return tag, f"決策 #{data['id']}（{kind} {data['reason']}）{subject}"


def _stops(counters: Counters) -> str:
    counts = [*counters.breakpoints.items(), ("使用者中斷", counters.interrupts)]
    return ", ".join(f"{name}×{count}" for name, count in counts)


def _one_line(text: str) -> str:
    line = " ".join("".join(char if char.isprintable() else " " for char in text[: _MAX_QUOTE + 1]).split())
    return line + "…" if len(text) > _MAX_QUOTE else line


def _time(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M}"
