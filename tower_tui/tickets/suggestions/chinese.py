"""The ways a Chinese report asks for a new ticket. The patterns are traditional, and simplified text is converted."""

import re

from tower_tui.model.text_normalise import traditional
from tower_tui.tickets.suggestions.chinese_context import DEAL_WITH, FLAGS, IN_CLAUSE, has_advice, is_advised, is_meant

# 單 alone is a ticket after a verb, a count or a kind of work (開單, 一張單, 研究單), but not in 訂單 or 單元.
_SHEET = r"""
    (?: 工單
      | (?: (?<=[開立提建補張個的新子\ a-z]) | (?<=研究|調查|實作|修[復正]|重構|優化|測試|驗證|任務|追蹤|後續|缺陷) )
        單(?![元位一純獨行檔向字詞據次點擊例測機張個步筆]) )
"""
_RECORD = r"(?<![a-z_/-])(?:(?-i:PLAN|BUG|EXP)|issue|ticket|spike)(?![a-z_]|-(?:[a-z0-9]{2,16}-)?[0-9])"
# A ticket as work to do: not one that is named, nor one that a program lists or draws.
_AS_WORK = r"""
    (?!\ ?(?: 列表|清單|面板|視窗|[頁卡檔]|按鈕|狀態|[模範][板本]|編號|格式|目錄|內容|功能|流程|依據|系統|API
            | 時(?!程) | 的(?!話|必要) | 要求 | 指定 | 單?[裡中上內](?:的|附|提到|寫)
            | 單?\ ?\(? (?: (?:[a-z]{2,4}-)?T[0-9]{3} | (?:BUG|PLAN)-[0-9]+\ ?[^\ 0-9的] ) ))
"""
_TICKET = rf"(?:{_SHEET}|{_RECORD}){_AS_WORK}"
# Programs have tasks and plans too, so these follow only a verb that is said of tickets.
_WORK = (
    rf"(?:{_SHEET}|{_RECORD}|研究(?!報告|結[論果])|任務|計[畫劃]|需求|(?<!開)票|\b(?:bug|plan|story)\b(?!-)){_AS_WORK}"
)

# What may stand between a verb and its ticket: 一張, 新的, 實作, a Latin word such as refactor.
_COUNT = r"(?:[一兩二三幾0-9~-]{1,3}\ ?)?"
_KIND = rf"""
    (?: \ ?{_COUNT}張{IN_CLAUSE}{{0,16}}?
      | (?:{_COUNT}[個次輪]|[\ 新小子的成為]|後續|獨立|衍生|專門|對應|測試|文件|任務|技術債|修[復正補]|{DEAL_WITH}
          |\b[a-z0-9-]{{1,12}}+\b|X){{0,8}}? )
"""
_SEVERAL = r"\ ?[0-9兩二三四五六七八九多幾數][-~0-9]{0,4}\ ?"
_OPEN = r"(?<![展公打離避分拉斷解重])開(?![啟始發關頭放銷源著通])"
_SET_UP = r"(?:立(?![即刻])|建(?!議)|起|提(?![醒到供示及交])|排(?![除查序版])|拆)"
_NOT_A_PLACE = rf"""
    (?!\ ?{_COUNT}(?: [條台份支組] | 個?新?的?\ ?
       (?:(?:sub-)?session|terminal|tab|shell|branch|worktree|BAT|app
         |終端|分[頁支]|標籤|視窗|窗口|對話|檔|執行緒|連線)))
"""
_LATER = r"(?:後續|[之以日]後|未來|將來)"
_TO_DO = rf"[\ 中裡再來可以應需]{{0,5}}(?:順便|一併|考慮|{DEAL_WITH}|[加改]|移除)"
_NEXT = rf"(?:下一?[張個]|{_LATER}){IN_CLAUSE}{{0,10}}?"
_NEEDS = r"(?:需要?|須|[得要](?=先))先?有?\ ?"
_NOT_YET = r"(?:尚未?|還沒)[有無開立建]{1,2}(?:對應|相關)?的?"

_PROPOSAL = re.compile(
    rf"""
      # A verb that says "one more": 另開一張工單, 加派研究, 另立效能工單
      (?: (?<!重)[另新再加補增多]{_OPEN} | {_OPEN}一?個?新 | [另加補增]派 | 另{_SET_UP}
        | (?:另[外行]|單獨|獨立|額外)(?:{_OPEN}|派|{_SET_UP}) )
      {_NOT_A_PLACE} (?: {_KIND}{_WORK} | (?:{IN_CLAUSE}{{0,20}}?的\ ?|{IN_CLAUSE}{{0,8}}?){_TICKET}
                       | \ ?T[0-9]{{0,3}}[\#X?]{{2}} )
    | (?<=建議)另{_OPEN}{_NOT_A_PLACE}
    | (?: # One of a kind: 開實作工單, 派一張 chore 單
          (?:{_OPEN}成?|派)\ ?(?={_COUNT}[張個]|實作|研究|修[復正]|後續|衍生|追蹤|research|follow)
          # One of its own: 獨立工單
        | 獨立(?!的?\ ?(?:BUG|EXP|issue)) | 單獨 | 專[門屬]
          # One that is needed: 需新工單, 要先有一張前置工單
        | {_NEEDS}(?:(?:一[張個])?(?:新|額外|另外?一[張個]|後續)|一[張個]前置)
          # One for later: 留給後續工單
        | (?:留[給待到至]|交[給由]?|[延移挪放][到至]|[併並]入){IN_CLAUSE}{{0,16}}?(?:{_LATER}|另外?|別的)
      ) {_KIND}{_TICKET}
      # One for a purpose: 開單追蹤, 用另一張單處理
    | (?: {_OPEN}\ ?(?:工|BUG\ ?)?[單票] | (?:新|另外?一[張個]|另外|{_LATER})的?\ ?(?:工?單|(?-i:PLAN)) ) {_TO_DO}
    | (?<![0-9]{{3}}\ )另[案單](?![\ (]{{0,2}}[a-z]{{1,4}}-?[0-9]{{3}})
    | 另[行外](?:追蹤|跟[進蹤]|立[案項]|[派排]工) | (?:單獨|獨立|另)立[案項]
      # The ticket is left unsaid: 拆成三張, 得再開一張
    | (?:拆成{_SEVERAL}|[另再加多][開派排發]一)張 (?=\ ?(?:$|[,。;:(]|[子小來分]|工?單|獨立|較好|比較|{DEAL_WITH}))
    | (?:候選|待開)的?工單(?=:) | 新工單候選
      # The work is marked as lacking one, and the line or cell ends there: 需替換,待開單
    | (?<=[,;(|]) \ ?(?:目前)? (?:尚?待[開立]|{_NOT_YET}) 工?單 \ ?(?:$|[。)|])
      # No ticket is asked for, but the work is said to need one: 超出範圍,建議日後處理. 還沒有工單,請補上
    | 範圍外的?(?:後續)?建議
    | (?: (?:超出|不在|不屬|非){IN_CLAUSE}{{0,10}}(?:範圍|scope) | 範圍外 | 與本工?單無關 ) [^。|]{{0,24}}?
      (?<![不無毋])(?: 建議{IN_CLAUSE}{{0,4}}?(?:{_LATER}|另) | (?:需要?|應該?)(?:{_LATER}|另行) )
      {IN_CLAUSE}{{0,3}}?(?:安排|規劃|查|{DEAL_WITH})
    | (?:{_NOT_YET}|(?:查無|沒有|找不到)(?:對應|相關)的?)\ ?(?:工?單|BUG(?!-)|PLAN(?!-)) [^。|]{{0,12}}?
      (?<![不無毋])(?:建議|請|需要?|應)(?:塔台)?(?:[開補排]|追蹤|評估|安排)
    """,
    FLAGS,
)
# These could as well tell what happened, so they count only after a word of advice.
_ACTION = re.compile(
    rf"""
      (?:{_OPEN}|派|安排|排|拆出?|追加|補|規劃|[起提](?=一?[張個])){_NOT_A_PLACE} {_KIND} {_WORK}
    | (?: 新增|[新創]建|登記|提報|[記列轉][為成]|[分切](?:[成為]|(?={_SEVERAL}張))|{_SET_UP}
        | (?:[以用由]|作為)(?=\ ?(?:後續|衍生|新|follow))
        # Whatever the verb, a ticket that is not a known one: 用一張工單, 有自己的工單, 排成下一個 PLAN
        | (?<![這那上下前後哪每同第另0-9])(?=一張) | (?<![這那上下前哪每同第是])一個 | 自己的 | 下一?階段
        | (?:未來|[日之以]後)的 | 下一?個(?=\ ?PLAN) | 做(?=\ ?(?:spike|EXP))
      ) {_KIND} {_TICKET}
    | (?:(?<=塔台)|(?<=代為)) (?:建立|{_OPEN}立?) {IN_CLAUSE}{{1,16}}? 的\ ?{_TICKET}
    | (?<=建議)[的\ ]?(?:後續|實作|follow-?up){_KIND}{_SHEET}
    | 拆分?[成為出](?:一|{_SEVERAL})[張個]\ ?(?:[子新]|獨立|工?單|$) | 拆單{DEAL_WITH}
      # Work that is put on a later ticket: 下一張工單順便檢查. After 在 any verb will do, unless it only uses or looks
    | {_NEXT}{_SHEET},?{_TO_DO} | [在於]{_NEXT}工單(?!.{{0,4}}(?:[用看前]|參考))
    | {_LATER}{IN_CLAUSE}{{0,4}}?(?:另[行外]|單獨|專案){DEAL_WITH}
    | 立[案項]
    | (?:[列納排加放記]入|[放加記排][到進])\ ?(?:backlog|待辦|(?:下一?個?|{_LATER}的?)\ ?(?:sprint|迭代|PLAN(?!-)))
    """,
    FLAGS,
)


def proposes(line: str) -> bool:
    line = traditional(line)
    if any(map(is_meant, _PROPOSAL.finditer(line))):
        return True
    return has_advice(line) and any(is_advised(phrase) and is_meant(phrase) for phrase in _ACTION.finditer(line))
