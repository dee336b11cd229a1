"""Signs that a question's answer could not be taken back by changing code.

The brief has workers mark such a question with `ask --needs-operator`. These words catch those that forget, so they err
towards waiting.
"""

import re
from collections.abc import Iterable

from tower_tui.model.text_normalise import narrow, traditional

_DATA = r"""(?: data\w* | dbs? | tables? | rows | records? | columns? | schemas? | collections? | backups? | snapshots?
    | buckets? | volumes? | uploads? | logs? | history | branch(?:es)? | tags? | accounts? | users | customers? | orders
    | entries | files? | folders? | director(?:y|ies) | dumps? | archives? | disks? | storage
    | queues? | sessions | everything )"""
_CODE = r"""(?: functions? | helpers? | methods? | class(?:es)? | imports? | variables? | comments? | arguments?
    | parameters? | wrappers? | alias(?:es)? | constants? | (?:dead|unused|duplicated?)\ code )"""

_DELETES_DATA = rf"""
      \b(?: purg\w* | wip(?:e|es|ed|ing) | eras\w* | destr[ou]\w* | irreversibl\w* | permanent\w*
          | unrecoverabl\w* | rm | nuk(?:e|ing) | git\ (?:reset|clean) )\b
    | \b(?: cannot | can't | can\ not )\ be\ (?: undone | reverted | recovered | taken\ back ) | \bdata\ loss
    | \bdelet\w*\b (?! (?:\ \S+){{0,3}} \ {_CODE}\b )
    | \b(?: remov\w* | drop\w* | truncat\w* | discard\w* | overwrit\w* | reset\w* | clear\w* | clean\w* | prun\w*
          | empty | flush\w* | recreat\w* | migrat\w* | get\ rid | backfill\w* | dedup\w* )
      (?:\ \S+){{0,5}}? \ \W?{_DATA}\b
    | \brewrit\w* (?:\ \S+){{0,2}} \ history\b
    | \b(?: run\w* | apply\w* ) (?:\ \S+){{0,3}} \ migrations?\b
    | [刪删](?!.{{0,12}}(?:函[式數]|方法|變數|註解)) | 清[除空掉] | [銷销][毀毁] | 抹[除掉] | 永久 | 不可逆
    | (?:無法|不可|不能)(?:[復還还]原|[回恢]復|撤[銷销回])
    | (?:移除|[丟丢捨舍][棄弃]|覆[蓋盖寫]|重[置設设]|清理|[遷迁]移).{{0,12}}
      (?:資料|數據|[備备]份|檔案|目錄|[記紀]錄|分支|帳號)
"""
_ACTS_OUTSIDE = r"""
      \b(?: publish\w* | deploy\w* | prod | production | staging | sudo | ssh | terraform | kubectl | credentials?
          | force[- ]push\w* | git\ push | system-wide | globally | crontab | dns )\b
    | \b(?: push | upload | release | post | send | notify | e-?mail | contact | tweet ) (?:\ \S+){0,6}?
      \ (?: remote | origin | upstream | main | master | github | pypi | npm | registry | s3 | servers? | slack | now
          | customers? | users | subscribers | maintainers | everyone | team )\b
    | \b(?: cut | make | tag | create | open | file | merge ) \ (?:a|an|the)(?:\ new)?
      \ (?: release | issue | pull\ request | pr | account )\b
    | \b(?: rotat | revok )\w* (?:\ \S+){0,3} \ (?: keys? | tokens? | secrets? | passwords? | certificates? )\b
    | \b(?: restart | reboot | shut\ down | stop | kill ) (?:\ \S+){0,3}
      \ (?: servers? | services? | machine | cluster )\b
    | \b(?: live | real | shared ) (?:\ \S+)? \ (?: site | server | system | database | api | service | account )\b
    | \bsign\ up\b | \bpush (?:\ \S+){0,2} \ (?: branch | tag | commit | image )
    | \b(?: apt | apt-get | brew | dnf | yum | winget | aws | gcp | azure | s3 )\b
    | \b(?: comment\ on | close ) (?:\ \S+){0,3} \ (?: issues? | pull\ requests? )\b
    | \bsend (?:\ \S+){0,3} \ (?: e-?mails | invitations | invites )\b
    | \b(?: outside | another | other ) (?:\ \S+){0,2} \ (?: repo | repository | project )\b
    | \bhome\ (?: directory | folder ) | (?<!\S)`?(?: ~/ | /etc/ | /usr/ | /var/ )
    | 發[布佈行版] | 上[線架] | [部佈]署 | 推[送到上] | 上[傳传]到 | 正式(?:[環环]境|[機机]) | 生產[環环]境 | [憑凭]證
    | (?:寄|發送|通知).{0,8}(?:客戶|使用者|用戶)
"""
_SPENDS_MONEY = r"""
      \b(?: buy\w* | purchas\w* | paid | pay | paying | subscriptions? | subscribe\ to | credits | rent | provision\w*
          | billable | billed | spend\w* | dollars | euros | usd )\b
    | \b(?: charge | refund ) (?:\ \S+){0,3} \ (?: cards? | customers? )\b
    | \bupgrad\w* (?:\ \S+){0,4} \ (?: plan | tier )\b
    | \b(?: about | around | roughly | up\ to ) \ [$€£]\d
    | \bcosts? (?:\ \S+){0,2} \ (?: money | [$€£] ) | [$€£]\d[\d.,]*\ ?(?:/|a\ |per\ )(?:mo|year|hour|day)
    | 付[費费款] | [購购][買买] | [訂订][閱阅] | [儲储]值 | 花[錢钱費费] | [收計][費费]
"""
_WIDENS_THE_PLAN = r"""
      \b(?: not | isn't | aren't ) \ (?: in | part\ of | covered\ by ) \ (?:the|this) \ plan\b
    | \bplan\ (?: does\ not | doesn't ) \ (?: mention | ask | include | cover )
    | \b(?: outside | beyond | to ) \ (?:of\ )?(?:the|this) \ plan\b
    | \b(?: new | another | extra | additional | separate ) \ (?: tickets? | tasks? | features? )\b
    | \balso\ (?: implement | build | rewrite | refactor | redesign | port )\b
    | \bwhile\ (?:I'm|I\ am|we're|we\ are)\ (?:at\ it|here)
    | \b(?: chang | relax | drop | skip | lower )\w* (?:\ \S+){0,3}
      \ (?: acceptance\ criteri\w+ | requirements? )\b(?!\.)
    | 順便 | 另[開案] | 新工單 | 新功能 | 計[畫劃](?:之|以)?外 | 驗收(?:條件|標[準准])
"""
# A question about more files says these of the files, and any other says them of the work.
_LEAVES_THE_SCOPE = r"""
      \b(?: extend | expand | widen | broaden )\w* (?:\ \S+){0,2} \ (?: scope | ticket | task )\b
    | \b(?: out\ of | outside | beyond | not\ (?:in|part\ of) ) (?:\ \S+){0,2} \ (?: scope | ticket | task )\b
    | [範范][圍围](?:之|以)?外 | [擴扩]大.{0,4}[範范][圍围] | 超出.{0,6}[範范][圍围]
"""
_ASKS_FOR_FILES = r"""
      \b(?: may | can | could | should | shall | allowed | ok | okay | fine | permission )\b (?:\ \S+){0,4}?
      \ (?: edit\w* | touch\w* | modif\w* | chang\w* | updat\w* | add\w* | creat\w* | export\w* )\b
    | (?:可以|可否|能否|能不能|是否|允[許许]).{0,10}(?:改|編[輯辑]|動|新增|更新)
"""
_OFFERS_A_CHOICE = r"\bor\b(?!\ not) | (?:^|[.?:]\ )(?: which | how | where | what )\b | [還还]是 | 哪"


def cannot_be_assumed(block: str, paths: Iterable[str], is_for_files: bool) -> bool:
    """Whether a question speaks of deleting data, leaving the repository, spending money or widening the PLAN."""
    for path in sorted(paths, key=len, reverse=True):
        block = block.replace(path, "x")  # a file named `deploy.py` deploys nothing
    risks = [_DELETES_DATA, _ACTS_OUTSIDE, _SPENDS_MONEY, _WIDENS_THE_PLAN]
    if not is_for_files:
        risks.append(_LEAVES_THE_SCOPE)
    return any(_has(risk, block) for risk in risks)


def asks_for_files(question: str) -> bool:
    """Whether a question asks for leave to change something, and offers no choice between designs."""
    return _has(_ASKS_FOR_FILES, question) and not _has(_OFFERS_A_CHOICE, question)


def _has(pattern: str, text: str) -> bool:
    plain = traditional(narrow(text)).replace("’", "'")
    return re.search(pattern, plain, re.VERBOSE | re.IGNORECASE | re.ASCII) is not None
