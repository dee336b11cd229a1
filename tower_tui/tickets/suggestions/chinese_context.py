"""Whether the words around a Chinese phrase make it a request, or take the request back."""

import re

FLAGS = re.VERBOSE | re.IGNORECASE | re.ASCII
IN_CLAUSE = r"[^,。;!?|→]"
DEAL_WITH = r"(?:處理|追蹤|跟[進蹤]|修|解決|調查|研究|補|清理|評估|實[作現]|重構|優化|驗證|討論|做)"

_WINDOW = 30  # characters before a phrase that can change its meaning

_SUGGESTS = r"(?:(?<!拆單)建議|提議|推薦|考慮|最好|值得|不妨|是否|要不要|麻煩)"
_SHOULD = r"(?:[請宜需須]|(?<![對回反相效])應|(?<![即許認])可(?![能行見])|該(?=[有開用])|[就也還]得|由塔台|\[[x✓]\])"
_ADVICE = re.compile(f"{_SUGGESTS}|{_SHOULD}", FLAGS)
_ADVICE_IN_REACH = re.compile(rf"(?:{_SUGGESTS}[\ :]?{IN_CLAUSE}{{0,20}}|{_SHOULD}{IN_CLAUSE}{{0,7}})$", FLAGS)

# Words that a negation reaches across. In 測試不穩需另開工單 it stops at 穩.
_FILLER = r"""
    (?: [\ 需須要必用再另外行去會應該予宜能是有可又] | 建議|考慮|打算|值得|[為因]此|特[別地]|額外|單獨|塔台|任何
      | 急[著於]|自[行己]|擅自|重[複復]|[日之以]後|至於 )
"""
_UNASKED = re.compile(
    rf"""
    (?: # Negated: 不需另開工單, 不必為這件事另開工單
        (?: (?<![需要得是])不(?!得不)得? | [無毋勿未免非] | (?<![個分特類區])別 | (?<!有)沒 | 禁止 | [省免]得 | 與其 )
        {_FILLER}{{0,6}} (?:(?:為|針對|就|[把將]){IN_CLAUSE}{{1,12}})?
      | (?: [不沒未]有?(?:想|希望|認為|覺得|發現|看到|見到?) | 看不[出到] ) {IN_CLAUSE}{{0,8}}
        # Already done: 已依建議另開工單
      | (?: 已經? | 曾經? | [先之]前 | 當初 | 原本 | 上[次週] | 昨天 | 剛[才剛] )
        (?: [由於在依按照為替幫被將把](?:建議|[^,。;建需應]){{0,12}} | [\ 是有] | 另外? | 塔台 )?
        # Thought of and dropped: 原本考慮另開工單
      | (?: (?:原[本先]?|本來|起初|一度|曾經?)(?:考慮|建議|想|打算|評估|以為|預計|計[畫劃]) | 原[訂定] )
        {IN_CLAUSE}{{0,8}}
        # Said of this very ticket: 本單是拆出來的獨立工單
      | 本工?單\ ?(?:就?是|即|為|源自|來自) {IN_CLAUSE}*
        # A rule that is retold, not applied: 工單規定遇到問題要另開工單
      | (?<![依按照據])(?:工單|範本|規範|守則)(?:規定|明訂|寫明|註明) {IN_CLAUSE}*
        # What a product does when it deals in tickets itself: 系統會自動開一張工單
      | (?: (?:系統|程式|機器人)[會將] | 會自動 | (?:使用者|用戶|客戶|客服)(?:現在)?(?:可以?|能) | 如何 )
        {IN_CLAUSE}{{0,4}}
    ) $
    """,
    FLAGS,
)
_DISMISSED = re.compile(
    rf"""
      \ ?單? (?:{DEAL_WITH}|建議|需求|的?必要性?|嗎|與否)? [\ :?|)=—-]{{0,5}}
      (?: (?:暫|並|則|目前)?(?:[無否]|沒有|[不無沒]有?(?:需要?|必要?|用)|none|n/a|no)(?u:\b)
        | 已[經開建派] | [就即]是?本工?單 )
      # Answered further on: 要另開工單嗎? → A: 不用
    | [^。]{{0,12}}? (?:\bA[0-9]?|答|回覆|結論|決定)[\ :是為]{{0,2}}
      (?:(?:否|不[用必]|[不無]需要?)(?u:\b)|一[起併]|併[在入])
    """,
    FLAGS,
)
_DONE = re.compile("[開派立建][了過好]")
_DESCRIBED = re.compile("[開派立建]的")  # 新開的工單 exists, while 需要新開的工單 does not


def has_advice(line: str) -> bool:
    return _ADVICE.search(line) is not None


def is_advised(phrase: re.Match[str]) -> bool:
    return _ADVICE_IN_REACH.search(_before(phrase)) is not None


def is_meant(phrase: re.Match[str]) -> bool:
    return not (
        _UNASKED.search(_before(phrase))
        or _DISMISSED.match(phrase.string, phrase.end())
        or _DONE.search(phrase[0])
        or (_DESCRIBED.search(phrase[0][:4]) and not is_advised(phrase))
    )


def _before(phrase: re.Match[str]) -> str:
    return phrase.string[max(0, phrase.start() - _WINDOW) : phrase.start()]
