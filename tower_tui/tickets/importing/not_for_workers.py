"""Telling the tasks that no worker is to get: those that only a person can do, and those that the plan sets aside.

A person's task is known by what it opens with, since that is what it asks for. `Deploy to production` is one, and
`Write the deploy script` is not. One that is missed here can still be handed back by its worker.
"""

import re
from dataclasses import replace
from functools import lru_cache

from tower_tui.model.text_normalise import bare, traditional
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask

_ENVIRONMENT = r"prod(?:uction)?|staging|stage|live|testnet|mainnet|preview|the cloud"
_REGISTRY = r"npm|pypi|crates\.io|nuget|rubygems|maven|docker ?hub|testflight|marketplace|registry|\w+ store|github"
_CHECKING = r"test|verif|check|validat|try|tri|confirm|review|inspect|smoke|qa|walk|run|exercis|ensur|click|play|audit"
_UP_TO = r"(?:[^\s,;:]+ ){0,6}?"  # a few words between a verb and where it is done
_MADE_FOR_DEPLOYING = (
    r"scripts?|config\w*|pipelines?|workflows?|jobs?|steps?|buttons?|commands?|hooks?|docs?|guides?|keys?|pages?"
    r"|status|previews?|logs?|endpoints?|targets?|dialog|screen|history|\w+ (?:should|must|fails|is|does)"
)
_ACTS = (
    # Putting the work out into the world.
    rf"(?:re-?)?deploy(?![-:_\w.])(?! (?:{_MADE_FOR_DEPLOYING})\b)",
    rf"(?:publish|release|ship|submit|upload|promote|roll ?out|push) {_UP_TO}(?:to|on) (?:the )?{_UP_TO}"
    rf"(?:{_ENVIRONMENT}|{_REGISTRY}|origin|remote|upstream)\b",
    r"(?:publish|cut|tag|ship|announce) (?:(?:the|a|an|new|first|next|final|github|npm|patch|beta) )*"
    r"(?:release(?! (?:notes|script|workflow))|version|package|v?\d+\.\d|(?:web)?site\b|app\b|extension|crate|gem\b)",
    r"release (?:(?:the|a|new) )*(?:version|v?\d+\.\d)|(?:publish|release|ship(?: it)?|push|go live)\W*$",
    r"(?:git )?push (?:(?:the|all|this|feature|release) )*(?:branch|tags?|commits?|changes)(?:\W*$| and )",
    r"(?:open|create|submit|raise|merge) (?:(?:the|an?|final|draft) )*(?:pr|pull request|merge request)"
    r"(?:\W*$| (?:to|for|with|against|into|on|and|from)\b| \()",
    rf"(?:run|apply|execute) {_UP_TO}(?:on|in|to|against) (?:the )?(?:prod(?:uction)?|staging)\b(?! (?:mode|build))",
    rf"monitor {_UP_TO}(?:in )?(?:production|after (?:the )?(?:deploy|release|launch))",
    # Other people, and accounts.
    rf"(?:get|obtain|request|ask for|wait for|await) {_UP_TO}(?:approval|sign-?off|(?:code|peer) review)"
    r"(?:\W*$| (?:from|by|of|on|for|before)\b)",
    r"(?:notify|inform|email|tell|ask|train|demo (?:it )?to|announce (?:it )?to) (?:the )?(?:team|stakeholders)\b",
    r"sign up (?:for|at|with) an? |(?:buy|purchase|register) (?:an?|the) domain(?: name)?\W*$",
    r"(?:obtain|get|request) (?:an? |the )?(?:\w+ )?(?:api key|credentials) from (?!(?:the )?(?:env|config|sett|req))",
    # Hands and eyes.
    rf"manually (?:{_CHECKING})|(?:(?:perform|do|run|conduct|complete|final) (?:an? )?)*manual(?:ly)? (?:[\w/-]+ )?"
    r"(?:test(?:s|ing)?|verification|validation|checks?|qa|review|smoke|walk-?through)\b(?! (?:script|guide|plan|doc))",
    rf"(?:{_CHECKING})\w* (?!that ){_UP_TO}manually(?:\W*$| (?:in|on|with|via|using|by)\b| \()",
    rf"(?:{_CHECKING})\w* {_UP_TO}(?:on|with) (?:an? |the )?(?:(?:real|physical|actual) (?:\w+ )?"
    r"(?:devices?|phones?|hardware|iphone|ipad|tablet|users)|(?:i?phone|paper|screen reader)s?(?:\W*$|,))",
    r"(?:(?:perform|conduct|run) )?(?:user acceptance|usability) test(?:ing)?\b|conductor - user manual verification",
)
_CHINESE_ACTS = (
    r"(?:[請将將把][^,。]{0,16}?)?(?:部署|佈署|[發发][布佈]|上[線线]|上架|推送|提交)[^,。]{0,10}?[到至]"
    r"[^,。]{0,6}?(?:正式|生產|線上|測試|預[發生]|環境|伺服器|服務器|商店|[遠远][端程]"
    r"|(?i:prod|staging|npm|pypi|github|app store))",
    r"(?:正式)?(?:部署|佈署|發[布佈]|上線)(?:上線|新?版本|正式版|應用|網站|\s*v?\d|\W*$)",
    r"(?:進行|執行)?(?:手動|人工|手工)[^,。]{0,4}?(?:測試|驗證|驗收|檢查|检查|確認|确认|審|审)(?!腳本|脚本|文件|文檔|指南|功能|按鈕)",
    r"(?:[在用於][^,。]{0,6})?(?:真[機机]|實[機机]|實體[裝設手])[^,。]{0,4}?(?:測試|驗證|驗收|檢查|調試|試)",
    r"(?:本番|ステージング)(?:環境)?[にへ]の?デプロイ|手動で[^。]{0,12}(?:確認|テスト)",
)
_LEAD = r"(?:(?:finally|then|build|commit|tag|test|merge)(?:,| and| &|, and)? )*"  # as in `Build and deploy`
_ACT = re.compile(rf"(?i:{_LEAD}(?:{'|'.join(_ACTS)}))|{'|'.join(_CHINESE_ACTS)}")
_TAGS = re.compile(r"(?:\W*?(?:\[[^\]]{1,30}\]|(?i:task|step)? ?[0-9][0-9.]*[.:)]? ))*\W*")
_WHO = r"manual(?: step| task| action)?|human(?: only| action| task)?|user action|owner action|手動|人工"
_MARK = re.compile(rf"(?i)\[(?:{_WHO})\]|\((?:{_WHO})\)\W*$|^\W*(?:{_WHO}) ?:|👤")
_NUMBERING = r"\W*(?:(?:phase|stage|part|section|階段) ?\w{1,3}\b|[0-9][0-9.]*)?\W*"
_PERSONS_HEADING = re.compile(
    rf"(?i){_NUMBERING}(?:(?:manual|human|operator) (?:test(?:s|ing)?|verification|validation|qa|checks|steps|tasks)"
    r"(?: (?:required|checklist|steps))?|(?:手動|人工)(?:測試|驗證|驗收|步驟|步骤|操作))(?: ?\(.*\))?\W*"
)
_WRITES = re.compile(r"(?i)(?:write|add|create|implement|document|update|fix)\b|撰寫|編寫|新增|建立|創建|實[作現]")
_THINGS = r"ideas?|enhancements?|improvements?|work|features?|tasks?|items?|plans?|considerations?|extensions?|roadmap"
_NOT_NOW = (
    r"future|later|someday(?:/maybe)?|maybe(?: later)?|deferred|postponed|rejected|discarded|declined"
    r"|out[ -]of[ -]scope|not in scope|nice[ -]to[ -]haves?|stretch|won['’]?t (?:do|fix)|not (?:doing|planned|now)"
    r"|on hold|parked"
)
_SET_ASIDE = re.compile(
    rf"(?i){_NUMBERING}(?:(?:(?:possible|potential|optional|ideas for(?: the)?|for) )?(?:{_NOT_NOW})"
    rf"(?:(?: ?[/&] ?| and | )(?:{_NOT_NOW}|{_THINGS}|goals?|alternatives|approaches|options|optional|phases?|scope))*"
    rf"|(?:optional|possible|potential|post-mvp) (?:{_THINGS})|ideas|icebox|parking lot|wish ?list|non-goals"
    r"|(?:未[來来]|將來|日後|以後|遠期)(?:的|再)?(?:規劃|計[劃畫]|功能|優化|改[進善]|[擴扩][展充]|增[強强]|工作|方向|考慮|展望|說|做)?"
    r"|暫不(?:處理|實[作現]|考慮|做)|不做|暫[緩缓]|已?(?:否決|拒[絕绝]|放[棄弃])(?:的\w{2})?|範圍[之以]?外|不在範圍內)"
    r"(?: ?\(.*\)| [-–—] .*)?\W*"
    r"|.*\((?:future|deferred|postponed|out of scope|not now|暫緩|未來)(?: (?:work|phase|release|enhancements?))?\).*"
)


def as_meant(task: SourceTask) -> SourceTask:
    """Leaves an open task out if the plan sets it aside, or if it is a person's."""
    if not task.runs:
        return task
    if any(map(sets_aside, task.under)):
        return replace(task, left_out=LeftOut.SET_ASIDE)
    above = [traditional(title[:200]) for title in task.under]
    title = traditional(bare(task.title[:400]))
    is_listed_as_one = any(map(_PERSONS_HEADING.fullmatch, above)) and not _WRITES.match(opening(title))
    if is_listed_as_one or _ACT.match(opening(title)) or _MARK.search(title) or _MARK.search(task.label[:400]):
        return replace(task, left_out=LeftOut.PERSON)
    return task


@lru_cache(maxsize=1024)  # it is asked for every task under the heading
def sets_aside(heading: str) -> bool:
    return _SET_ASIDE.fullmatch(traditional(bare(heading[:200]))) is not None


def opening(title: str) -> str:
    """Gives a title from its first real word on, without the tags, numbers and signs that lead it."""
    text = bare(title[:400])
    tags = _TAGS.match(text)
    return text[tags.end() :] if tags else text
