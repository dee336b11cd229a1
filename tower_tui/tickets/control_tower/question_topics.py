"""The subjects on which only a person may answer a worker's question."""

import re

_FOR_A_PERSON = r"""
    # changing scope
      (?<!影響)(?<!影响)[範范][圍围] | [擴扩][大充展] | [額额]外 | [順顺]便 | 另[開开案] | 新工[單单]
    | [驗验]收(?:[條条]件|[標标][準准])
    | \b(?: scopes? | extend\w* | expand\w* | requirements? | acceptance\ criteria | (?:new|another)\ ticket )\b
    # deleting, and other steps that cannot be taken back
    | [刪删] | 移除 | 清[除空掉理] | [丟丢捨舍廢废拋抛][棄弃掉] | 覆[蓋盖寫写] | [銷销][毀毁] | 抹[除掉] | [砍拿]掉
    | 重[置設设] | 永久 | 不可逆 | (?:[無无]法|不可|不能)(?:[復复還还]原|[回恢][復复]|撤[銷销回]) | 破[壞坏] | [遷迁]移
    | \b(?: delet\w* | remov\w* | drop(?:s|ped|ping)? | truncat\w* | purg\w* | wip(?:e|es|ed|ing) | eras\w*
          | destr[ou]\w* | discard\w* | overwrit\w* | irreversibl\w* | permanent\w* | undo\w* | reset\w* | force\w*
          | rebas\w* | migrat\w* | rm | breaking )\b
    # publishing
    | [發发][布佈行版] | 上[線线架傳传] | [部佈]署 | 推[送到上] | 公[開开告] | [對对]外
    | 正式(?:[環环]境|[機机版]) | 生[產产][環环]境
    | \b(?: publi\w* | releas\w* | deploy\w* | push\w* | upload\w* | ship(?:s|ped|ping)? | prod(?:uction)? )\b
    # what a person likes
    | 偏好 | 喜[好歡欢] | 品味 | 美[觀观] | 好看 | 主[觀观] | [你您]
    | (?:使用者|用[戶户]).{0,4}(?:想|希望|[決决]定|[習习][慣惯]|意[見见]|[確确][認认])
    | \b(?: prefer\w* | taste | would\ you | do\ you | your | user\ (?:wants?|likes?|would) | looks?\ better )\b
"""


def needs_person(question: str) -> bool:
    return re.search(_FOR_A_PERSON, question, re.VERBOSE | re.IGNORECASE | re.ASCII) is not None
