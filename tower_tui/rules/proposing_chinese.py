"""The ways a Chinese report asks for a new ticket. The patterns are traditional, and simplified text is converted."""

import re

_TO_TRADITIONAL = str.maketrans(
    "单开议后续独项务请应虑须经没无暂会个张给处踪计划专题实复补记录发为于并当来这将范围纳态编号档别钮页"
    "创进过终视调评构优验证讨论两几数转额荐类区测试选简订报结启关头击从赖针对属词据话现统里办",
    "單開議後續獨項務請應慮須經沒無暫會個張給處蹤計劃專題實復補記錄發為於並當來這將範圍納態編號檔別鈕頁"
    "創進過終視調評構優驗證討論兩幾數轉額薦類區測試選簡訂報結啟關頭擊從賴針對屬詞據話現統裡辦",
)
_WINDOW = 30  # characters before a phrase that can change its meaning
_FLAGS = re.VERBOSE | re.IGNORECASE | re.ASCII

_IN_CLAUSE = r"[^,。;!?|→]"
_DEAL_WITH = r"(?:處理|追蹤|跟[進蹤]|修|解決|調查|研究|補|清理|評估|實[作現]|重構|優化|驗證|討論|做)"

# 單 alone means a ticket, but is also half of many other words.
_SHEET = r"(?:工單|(?<![工選表清名簡菜訂帳收派拆關本此該白])單(?![元位一純獨行檔向字詞據次點擊例測機張個步筆]))"
_RECORD = r"(?<![a-z_/-])(?:(?-i:PLAN|BUG|EXP)|issue|ticket|spike)(?![a-z_]|-(?:[a-z0-9]{2,16}-)?[0-9])"
# A ticket as work to do: not one that is named, nor one that a program lists or draws.
_AS_WORK = r"""
    (?!\ ?(?: 列表|清單|面板|視窗|[頁卡檔]|按鈕|狀態|[模範][板本]|編號|格式|目錄|內容|功能|流程|依據|系統
            | 時(?!程) | 的(?!話|必要) | \(?(?:[a-z]{2,4}-)?T[0-9]{3} ))
"""
_TICKET = rf"(?:{_SHEET}|{_RECORD}){_AS_WORK}"
_WORK = rf"(?:{_TICKET}|研究(?!報告|結[論果])|(?:任務|計[畫劃]|票|\b(?:bug|plan|story)\b(?!-)){_AS_WORK})"

# What may stand between a verb and its ticket: 一張, 新的, 實作, a Latin word such as refactor.
_COUNT = r"(?:[一兩二三幾0-9]\ ?)?"
_KIND = rf"""
    (?: {_COUNT}張{_IN_CLAUSE}{{0,16}}?
      | (?:{_COUNT}個|[\ 新小子的成為]|後續|獨立|衍生|專門|測試|文件|修[復正補]|{_DEAL_WITH}
          |\b[a-z0-9-]{{1,12}}\b|X){{0,8}}? )
"""
_OPEN = r"(?<![展公打離避分拉斷解重])開(?![啟始發關頭放銷源著])"
_NOT_A_PLACE = rf"""
    (?!\ ?{_COUNT}個?新?的?\ ?
       (?:(?:sub-)?session|terminal|tab|shell|branch|worktree|BAT|app|終端|分[頁支]|視窗|窗口|對話|檔))
"""

_PROPOSAL = re.compile(
    rf"""
      # A verb that says "one more": 另開一張工單, 加派研究
      (?: [另新再加補增多]{_OPEN} | {_OPEN}(?:個|一個)?新 | [另加補增]派 | 另[立建起提排拆]
        | (?:另外|另行|單獨|獨立|額外)(?:{_OPEN}|[派立建提排]) )
      {_NOT_A_PLACE} (?: {_IN_CLAUSE}{{0,20}}? {_TICKET} | {_KIND} {_WORK} | \ ?T[0-9]{{0,3}}[\#X?]{{2}} )
    | (?<=建議)另{_OPEN}{_NOT_A_PLACE}
      # Opening one of a kind, or for a purpose: 開實作工單, 派一張 chore 單, 開單追蹤
    | (?:{_OPEN}|派)\ ?(?={_COUNT}[張個]|實作|研究|修[復正]|後續|衍生|追蹤) {_KIND} {_TICKET}
    | {_OPEN}\ ?(?:工|BUG\ ?)?[單票]\ ?{_DEAL_WITH}
      # A ticket of its own: 獨立工單, 需新工單, 用另一張單處理
    | (?:獨立|單獨|專門|專屬){_KIND}{_TICKET}
    | (?:需要?|須)\ ?(?:一[張個])?(?:新|額外|另外?一[張個]|後續){_KIND}{_TICKET}
    | (?:新|另外?一[張個]|另外|未來|後續)的?\ ?(?:{_SHEET}|(?-i:PLAN))\ ?[中裡再來]?{_DEAL_WITH}
    | (?<![0-9]{{3}}\ )另[案單] | 另[行外](?:追蹤|跟[進蹤]|立[案項]) | (?:單獨|獨立|另)立[案項]
    | 拆成\ ?[0-9兩二三四五多幾數][-~0-9]{{0,4}}\ ?張
      # Putting off: 留給後續工單
    | (?:留[給待到至]|交[給由]?|[延移挪放][到至]|[併並]入)
      {_IN_CLAUSE}{{0,16}}?(?:後續|之後|以後|日後|未來|另外?|別的){_KIND}{_TICKET}
    | 範圍外的?(?:後續)?建議
    """,
    _FLAGS,
)
# These could as well tell what happened, so they count only after a word of advice.
_ACTION = re.compile(
    rf"""
      (?:{_OPEN}|派|安排|排|拆出?|追加|補|規劃){_NOT_A_PLACE} {_KIND} {_WORK}
    | (?:建立|新增|新建|創建|登記|提報|[記列轉][為成]|[提建立](?=一?[張個])) {_KIND} {_TICKET}
    | (?<=建議)[的\ ]?(?:後續|實作|follow-?up){_KIND}{_SHEET}
    | (?:[以用由]|作為)(?:後續|衍生|新){_KIND}{_TICKET}
    | 拆分?[成為出]\ ?[0-9一兩二三四五六七八九多幾數][-~0-9]{{0,4}}\ ?[張個]\ ?(?:[子新]|獨立|{_SHEET}|$)
    | 立[案項] | (?:[列納排加放記]入|[放加記排][到進])\ ?(?:backlog|待辦)
    """,
    _FLAGS,
)
_ADVICE = re.compile(
    rf"""
      (?:(?<!拆單)建議|提議|推薦|考慮|最好|值得|不妨|是否|要不要) [\ :]? {_IN_CLAUSE}{{0,20}} $
    | (?:[請應宜需須]|可(?![能行見])|由塔台|\[[x✓]\]) {_IN_CLAUSE}{{0,7}} $
    """,
    _FLAGS,
)

# Words that a negation reaches across. In 測試不穩需另開工單 it stops at 穩.
_FILLER = r"""
    (?: [\ 需須要必用再另外行去會應該予宜能是有] | 建議|考慮|打算|值得|[為因]此|特[別地]|額外|單獨|塔台|任何|急[著於] )
"""
_NEGATED = re.compile(
    rf"""
    (?: (?<![需要得是])不(?!得不)得? | [無毋勿未免非] | (?<![個分特類區])別 | (?<!有)沒 | 禁止 )
    {_FILLER}{{0,6}} (?:(?:為|針對|就|[把將]){_IN_CLAUSE}{{1,12}})? $
    """,
    re.VERBOSE,
)
_ALREADY = re.compile(
    r"""
    (?: 已經? | 曾經? | 先前 | 當初 | 原本 )
    (?: [由於在依按照為替幫被將把](?:建議|[^,。;建需應]){0,12} | [\ 是有] | 另外? | 塔台 )? $
    """,
    re.VERBOSE,
)
_DISMISSED = re.compile(
    rf"""
    (?:{_DEAL_WITH}|建議|需求|的?必要性?|嗎|與否)? [\ :?|)=—-]{{0,5}}
    (?: (?:暫|並|則|目前)?(?:[無否]|沒有|[不無沒]有?(?:需要?|必要?|用)|none|n/a|no)(?u:\b) | 已[經開建派] )
    """,
    _FLAGS,
)
_PAST_TENSE = re.compile(r"[開派立建][了過好]")


def proposes(line: str) -> bool:
    if line.isascii():
        return False
    line = line.translate(_TO_TRADITIONAL)
    return any(map(_is_meant, _PROPOSAL.finditer(line))) or any(
        _ADVICE.search(_before(phrase)) and _is_meant(phrase) for phrase in _ACTION.finditer(line)
    )


def _before(phrase: re.Match[str]) -> str:
    return phrase.string[max(0, phrase.start() - _WINDOW) : phrase.start()]


def _is_meant(phrase: re.Match[str]) -> bool:
    before = _before(phrase)
    return not (
        _NEGATED.search(before)
        or _ALREADY.search(before)
        or _PAST_TENSE.search(phrase[0])
        or _DISMISSED.match(phrase.string, phrase.end())
    )
