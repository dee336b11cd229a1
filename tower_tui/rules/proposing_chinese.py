"""The ways a Chinese report asks for a new ticket."""

import re

_TO_TRADITIONAL = str.maketrans(
    "单开议后续议独项务请应虑须经没无暂会个张给处踪计划专题实复补记录发为于并当来这将范围纳态编号档让别钮页",
    "單開議後續議獨項務請應慮須經沒無暫會個張給處蹤計劃專題實復補記錄發為於並當來這將範圍納態編號檔讓別鈕頁",
)
_WINDOW = 30  # characters on each side of a phrase that can change its meaning
_FLAGS = re.VERBOSE | re.IGNORECASE

_IN_CLAUSE = r"[^,。;!?|→]"
# A ticket as a piece of work: not one that exists, nor one that a program lists or draws.
_TICKET = r"""
    (?: 工單 | (?<![選表清名簡菜訂帳收派拆本此該白])單(?![元位一純獨行檔向字次點例測機張個步筆])
      | (?<![a-z_/-])(?:PLAN|BUG|EXP|issue|ticket|spike)(?![a-z_]|-(?:[a-z0-9]{2,16}-)?[0-9]) )
    (?!\ ?(?:列表|清單|面板|[頁卡]|按鈕|檔|狀態|[模範][板本]|編號|格式|目錄|內容|時(?!程)|後(?!續)|的|功能|流程|\(?(?:[a-z]{2,4}-)?T[0-9]{3}))
"""
_WORK = rf"(?: {_TICKET} | 研究(?!報告|結[論果]) | 任務(?![列欄]) | 計[畫劃] | [張個]票 )"
_OPEN = r"(?<![展公打離避分拉斷解重])開(?![啟始發關頭放銷源著])"
_DEAL_WITH = r"(?:處理|追蹤|跟進|修|解決|調查|研究|補|清理|評估|實作|重構|優化|驗證|討論)"

_PROPOSAL = re.compile(
    rf"""
      # Verbs that say "one more": 另開一張工單, 加派研究
      (?: [另新再加補增多]{_OPEN} | {_OPEN}新 | [另加補增]派 | 另[立建起提排拆]
        | (?:另外|另行|單獨|獨立|額外)(?:{_OPEN}|[派立建提排]) ) {_IN_CLAUSE}{{0,24}}? {_WORK}
      # Opening one by its kind or count: 開實作工單, 派一張 chore 單
    | (?:{_OPEN}|派)\ ?(?:[一兩二三0-9]\ ?[張個]|[張個]|實作|研究|修[復正]|後續|衍生|追蹤) {_IN_CLAUSE}{{0,16}}? {_TICKET}
    | {_OPEN}\ ?(?:工|BUG\ ?)?[單票]\ ?{_DEAL_WITH}
      # A ticket of its own: 獨立工單, 需新工單, 用另一張單處理
    | (?:獨立|單獨|專門|專屬)的?\ ?(?:[a-z]{{1,12}}\ ?|子)?{_TICKET}
    | (?:需要?|須)\ ?(?:一[張個])?(?:新|額外|另一[張個]|後續)的?{_IN_CLAUSE}{{0,12}}?{_TICKET}
    | (?:新|另一[張個]|另外的|未來|後續)的?\ ?{_TICKET}\ ?[中裡再來]?{_DEAL_WITH}
    | 另案 | 另單 | 另[行外](?:追蹤|立[案項]) | (?:單獨|獨立|另)立[案項]
      # Splitting: 拆成三張
    | 拆分?[成為出]\ ?[0-9一兩二三四五六七八九多幾數][-~0-9]{{0,4}}\ ?張
      # Putting off: 留給後續工單
    | (?:留[給待到至]|交[給由]|[延移挪放][到至])
      {_IN_CLAUSE}{{0,16}}?(?:後續|之後|以後|日後|未來|另|別的|新){_IN_CLAUSE}{{0,8}}?{_TICKET}
    | 範圍外的?(?:後續)?建議
    """,
    _FLAGS,
)
# These could as well tell what happened, so they count only after a word of advice.
_ACTION = re.compile(
    rf"""
      (?:{_OPEN}|派(?![發工單])|安排|(?<!安)排(?![除序查版程])|拆(?![單解除])|追加|補一?[張個]|[提建立]一?[張個])
      {_IN_CLAUSE}{{0,20}}? {_WORK}
    | (?:建立|新增|新建|[創创]建|登記|提報|提交|[記列轉][為成]|[提建立])\ ?(?:一[張個])?
      (?:[a-z-]{{1,12}}\ ?|新的?|研究|後續|追蹤|修[復正])? {_TICKET}
    | (?:後續|follow-?up|衍生|新)的?\ ?(?:實作|研究|修[復正])?{_TICKET} | 實作工單
    | 立[案項] | 拆單(?!建議|總表) | (?:[列納排加放記]入|[放加記排][到進进])\ ?(?:backlog|待辦)
    """,
    _FLAGS,
)
_ADVICE = re.compile(
    rf"(?:(?<!拆單)建議|提議|推薦|考慮|最好|值得|不妨|是否|要不要|[請應宜需須]|可(?![能行見])){_IN_CLAUSE}{{0,12}}$"
)
_FILLER = r"(?:\ |[需須要必用再另外行去會應該予宜能]|建議|考慮|打算|值得|[為因]此|特[別地]|額外|單獨|塔台|任何|急[著於]|立[即刻])"
_DENIED_BEFORE = re.compile(
    rf"""
    (?: (?<![需要得])不(?!得不) | [無毋勿未免] | (?<![個分特類區])別 | (?<!有)沒有? | 禁止 | 而非 | 不是 | 不得 )
    {_FILLER}{{0,6}} (?:(?:為|針對|就){_IN_CLAUSE}{{1,10}})? $
    | (?:已經?|曾經?|先前|當初|原本) (?:[由於在依按照為替幫被將把][^,。;建需應]{{0,12}}|[依按照]建議|\ |另外?|塔台)? $
    """,
    re.VERBOSE,
)
_DENIED_AFTER = re.compile(
    rf"""
    (?:{_DEAL_WITH}|建議|需求|的?必要性?|嗎|與否)? [\ :?|)=—-]{{0,5}}
    (?: (?:暫|並|則|目前)?(?:[無否]|沒有|[不無沒]有?(?:需要?|必要?|用)|none|n/a|no) (?![\w]) | 已[經開建派] )
    """,
    _FLAGS,
)
_DONE_WITHIN = re.compile(r"[開派立建][了過过好]")


def proposes(line: str) -> bool:
    if line.isascii():
        return False
    line = line.translate(_TO_TRADITIONAL)
    return any(_is_meant(phrase) for phrase in _PROPOSAL.finditer(line)) or any(
        _ADVICE.search(_before(phrase)) and _is_meant(phrase) for phrase in _ACTION.finditer(line)
    )


def _before(phrase: re.Match[str]) -> str:
    return phrase.string[max(0, phrase.start() - _WINDOW) : phrase.start()]


def _is_meant(phrase: re.Match[str]) -> bool:
    """Neither negated nor already done."""
    return not (
        _DENIED_BEFORE.search(_before(phrase))
        or _DONE_WITHIN.search(phrase[0])
        or _DENIED_AFTER.match(phrase.string, phrase.end())
    )
