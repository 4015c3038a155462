"""Whether a maintainer's comment refuses a proposal, sends it elsewhere, or welcomes it.

Refusals are seldom set phrases. Most deny a verb of taking something in, or a reason for doing so.
"""

import re
from enum import Enum, auto

_FLAGS = re.IGNORECASE | re.VERBOSE
_CLAUSE_END = re.compile(
    r"[.!;:](?:\s|$)|(?<=\?)|[\n。；！]|\s[-–—]+\s|—|\b(?:but|however|though|although|so|because)\b"
    r"|但是?|不过",
    re.IGNORECASE,
)
# A comma ends what a "not" denies.
_WORD = r"(?:\ [^\s,]+)"
_NOT = r"""\b(?:not|no|never|unable|unlikely|hardly|little|neither|nor|doubt|s[ck]eptical|hesitant
    |reluctant)\b"""
_TAKING_IN = r"""(?:add|accept|merg|support|implement|includ|integrat|incorporat|maintain|pursu
    |adopt|ship|carry|upstream|land|introduc|expos|host|bundl|expand|extend|grow|invest|proceed
    |tak(?:e|ing)\b|bring|pull(?:ing)?\ (?:\w+\ )?in|commit(?:ting)?\ to
    |do(?:ing)?\ (?:this|it|that)
    |(?:mov|go)\w*\ (?:forward|ahead|down|in\ th|with|th\w+\ (?:route|way))|happen|make\ it\ in
    |(?:see|have)\ (?:this|it)\ in|(?:be|go|get)\ (?:in|into|part\ of)\b|consider)"""
_WILL = r"""(?:will|would|can|could|should|shall|going|want|wish|like|rather|prefer\w*
    |deci[ds]\w+|cho+se\w*|opted|agreed|consensus|see\ us|able|unable|unlikely|ready|willing
    |prepared|comfortable|keen|eager|inclined|looking|think|hesitant|reluctant|position|sure|need
    |reason|intend\w*|intention)"""
_REFUSES = re.compile(
    rf"""(?:\b{_WILL}\b{_WORD}{{0,3}}?\ {_NOT} | {_NOT}{_WORD}{{0,4}}?\ {_WILL}\b
      | \b(?:unable|unlikely|hesitant|reluctant) | \b(?:are|am)\ (?:\w+\ )?(?:not|no\ longer))
      {_WORD}{{0,6}}?\ {_TAKING_IN}
    | (?:{_NOT}|\bnot\ (?:think|believe|feel|see)\b.{{0,120}}?)
      {_WORD}{{0,6}}?\ (?:in[ -]line\ with|earns?|pays?\ (?:off|for)|case\ for
      |outweighs?|fits?|belongs?|scope|worth\w*|justif\w+|warrants?|convinced
      |makes?\ (?:\w+\ )?sense|interested|direction|aligns?|aligned|criteria|(?:the|our)\ bar
      |(?:right|best|good|appropriate)\ (?:place|home|idea|addition|candidate|match)|suitable
      |(?:place|room)\ (?:for|in)|something\ (?:that\ )?(?:we|i)|appetite|compelling|for\ us
      |(?:enough|sufficient|much|clear|strong|significant|real)\ (?:\w+\ )?(?:demand|interest|value
        |adoption|evidence|traction|benefits?|gains?|improvements?|need|case)
      |see\ (?:a|the|any)\ (?:need|benefit|value|point|advantage))\b
    | \b(?:not|do\ not)\ (?:really\ )?(?:want|need)\ (?:this|it|that|another|more)\b
    | \bnot\ (?:an?|the)\ (?:\w+\ ){{1,4}}(?:we|i)\ (?:\w+\ )?(?:like|want|need|wish|can|plan)
    | let\ us\ not\b | without\ merging | shelv(?:e|ing)
    | (?:vot\w+|lean\w*|opted|am|are|is)\ against
    | (?:skip|drop)(?:ping)?\ (?:this|the\ idea)\b
    | (?:live|stay|kept|off|belongs?)\ (?:\w+\ )?outside
    | (?:froze|frozen|freez\w+|paus\w+|stopped)\ (?:\w+\ ){{0,2}}(?:new|adding|accepting)
    | out\ of\ (?:\w+\ )?scope | (?:outside|beyond)\ (?:\S+\ ){{0,3}}(?:scope|focus|remit|goals?)
    | (?:outside|beyond)\ what\ we | better\ off\ without | (?:will|to)\ stick\ (?:with|to)
    | (?:gain|benefit|improvement|difference)s?\ (?:\w+\ ){{1,2}}too\ (?:small|marginal)
    | will\ not\ ?(?:fix|do) | wontfix | not\ planned | non-?goal | \bdeclin(?:e|ed|ing)\b
    | \breject(?:ed|ing)?\b(?!\ (?:sampl|respons|token|complet)) | decided?\ against
    | (?:will|have\ to|going\ to|\bwe|\bi|would)\ pass(?:\ on\b|\ for\b|\s*,|\s*$)
    | passing\ on\ (?:this|it)
    | (?:say|saying|answer\ is|(?:is|'s)\ a)\ no\b | turn(?:ing)?\ (?:this|it)\ (?:one\ )?down
    | hold(?:ing)?\ off | (?:leav|keep)\w*\ (?:this|it)\ (?:one\ )?out\b | stays?\ out\b
    | too\ (?:niche|speciali[sz]ed|specific|early|narrow|experimental|new|immature|invasive)
    | (?:limited|little|low|lack\ of|insufficient|zero|no)\ (?:\w+\ )?(?:interest|demand|traction
      |adoption|reactions|uptake)\b
    | \bwe\ (?:\w+\ )?only\ (?:\w+\ ){{0,2}}{_TAKING_IN}
    | (?:reduc|shrink|limit|cut)\w*\ (?:down\ )?(?:on\ )?the\ (?:number\ of|surface|scope)
    | (?:leav|keep)\w*\ (?:\w+\ ){{1,3}}as\ (?:it\ is|they\ are) | \bno,?\ thanks | rather\ not\s*$
    | too\ much\ (?:\w+\ ){{0,3}}(?:complexity|maintenance|burden|surface)
    | (?:costs?|burden|complexity|risks?|overhead)\ (?:\w+\ ){{0,5}}outweigh
    | (?:rather|prefer|like|want|trying|try|decided)\ (?:to\ )?(?:avoid|wait|stick|focus
      |keep(?:ing)?\ (?:\S+\ ){{1,4}}(?:lean|simple|small|minimal|focused|light\w*))
    | 不(?:太|再)?(?:打算|考虑|准备|会(?:再)?(?:支持|合|加|添加|引入|集成|接)|予
      |接受|适合|合适|值得|(?:想|希望|愿意?)(?:再)?(?:维护|支持|合|加|引入))
    | 不(?:在|属于|符合)[^，]{{0,15}}(?:范围|范畴|定位|方向) | (?:没有?|不是很有)必要 | 意义不大
    | (?:暂|先|就|暂时|决定)不(?:合|加|做|引入|集成)
    | (?:无法|不能|没法)(?:接受|合入|合并) | 超出""",
    _FLAGS,
)
# These leave the door open to someone else's pull request.
_HAS_NO_PLANS = re.compile(
    rf"""{_NOT}{_WORD}{{0,5}}?\ (?:plans?|planning|roadmap|priorit\w+|focus|bandwidth|capacity
      |resources|radar)\b
    | \b(?:not|no)\ (?:have\ )?(?:(?:the|much|enough)\ )?time\b
      (?!\ to\ (?:\w+\ )?(?:fix|finish|rebase))
    | \bnot\ [^,]{{0,40}}\bourselves | low(?:er)?[ -]priority | deprioriti
    | (?:没有?|暂无|无)[^，]{{0,12}}(?:计划|打算|精力|人力|规划|排期)
    | 不在[^，]{{0,8}}(?:计划|规划)
    | 不计划 | 暂时?不支持""",
    _FLAGS,
)
_SAYS_NOTHING_AGAINST = re.compile(
    r"""\?\s*$ | why\ not | reason\ (?:\w+\ ){0,4}not | not\ see\ (?:why|any\ (?:reason|probl))
    | not\ (?:wait|mind|hesitate|forget|hurt|against|opposed|only|a\ (?:problem|no|rejection))\b
    | no\ (?:objection|problem|worries|doubt)
    | not\ (?:\w+\ )?(?:out\ of\ scope|declin|reject|too\ )
    | \b(?:was|were)\ (?:going|about|ready)\ to | at\ first | initially | originally
    | used\ to\ think | not\ (?:\w+\ ){0,3}(?:hard|difficult|much\ work|take\ long|a\ burden)\b
    | (?:not|nothing)\ (?:\w+\ ){0,3}(?:stopping|blocking|against) | could\ not\ agree\ more
    | \bif\ you\b | \byou\ (?:\w+\ )?(?:not|no)\b | \bnot\ (?:\w+\ )?yet\ been""",
    _FLAGS,
)
_ON_A_CONDITION = re.compile(
    r"""\b(?:until|before|without|unless)\ (?:\w+\ ){0,3}(?:tests?|ci|rebas|conflicts?|cla|docs|you)
    | \bas[ -]is\b | (?:current|this)\ (?:form|state|shape)""",
    _FLAGS,
)
_INVITES = re.compile(
    r"""(?:\bprs?|pull\ requests?|contributions?|help|patch(?:es)?)\b(?:\ \S+){0,4}?
      \ (?:welcomed?|appreciated|great)
    | (?:welcome|open\ to|accept|review|love|take|appreciate)(?:\ \S+){0,3}?
      \ (?:prs?|pull\ requests?|contribut\w+)\b
    | (?:feel\ free|please|go\ ahead|welcome)(?:\ \S+){0,3}?\ (?:open|send|submit|raise|make|create)
      (?:\ \S+){0,3}?\ (?:prs?|pull\ requests?)\b
    | (?:welcome|feel\ free)\ to\ (?:try|give|work|take|pick|implement|add\ (?:it|this)|do\ it)
    | (?:happy|glad)\ to\ (?:review|accept|merge|take|have)
    | 欢迎[^，。]{0,10}(?:pr|贡献|提交)""",
    _FLAGS,
)
_COMMITS = re.compile(
    r"""\b(?:we|i)\ (?:(?:do|would|really|definitely|also)\ ){0,2}(?:want|love
      |like\ to\ (?:have|add))
    | \b(?:we|i)\ (?:\w+\ )?(?:will|plan\ to|should|are\ going\ to|are\ planning\ to)\ (?:\w+\ )?
      (?:add|support|implement|merge|land|integrate|include|take|pick|ship)
    | (?:on|to)\ (?:the|our)\ (?:\w+\ )?roadmap | working\ on\ (?:it|this)
    | changed\ (?:our|my)\ mind
    | \btrack(?:ed|ing)?\ (?:\w+\ ){0,2}(?:in|under|at|via)\ \# | let\ us\ (?:add|do|merge) | \blgtm
    | (?:会|将|计划|正在)(?:尽快|在[^，]{0,8})?(?:支持|加入|合入|集成|开发)""",
    _FLAGS,
)
_BARE_NO = re.compile(r"(?:sorry\W+)?(?:no|nope|无|没有|不会|不支持)(?:\W+sorry)?\W*")
_IS_NO_PROMISE = re.compile(r"\b(?:if|once|when|keep|avoid|thank)\b")
_REDIRECTS = re.compile(
    r"""(?:submit|mov|open|put|send|contribut|go|belong|li[vf]e|host|publish|keep|maintain|fit|suit
      |releas|better|suggest|stay|implement|addition)[^.\n]{0,60}\b(?:to|in|into|at|as|for
      |under)\ [^.\n]{0,30}
      (?:\bcontrib\b | [\w-]+-(?:recipes?|omni)\b
        | (?:recipes?|separate|own|another|standalone|external|community|dedicated|third-party
          |contrib|personal|downstream)
          \ (?:\w+\ )?(?:repo|project|package|fork|librar|plugin))
    | (?:提交|移|放|迁移)(?:到|至|在)[^。\n]{0,20}(?:recipe|仓库)""",
    _FLAGS,
)
# None of these refuses by itself.
_HINTS = tuple(
    re.compile(hint, _FLAGS)
    for hint in (
        r"unfortunately | afraid | regret | sorry(?!\ (?:for|about)) | 抱歉 | 遗憾",
        r"revisit | reconsider | re-?evaluate | reassess | gains?\ (?:\w+\ )?(?:traction|adoption)",
        r"burden | complexity | maintenance | maintain\b | niche | marginal | bloat | 维护成本",
        r"subclass | \bfork\b | your\ own | yourself | downstream | 自行 | 自己实现",
        r"for\ now | at\ th(?:is|e)\ (?:time|point|moment|stage) | for\ the\ time\ being | 暂时",
        r"strict\ rules | (?:inclusion|our)\ (?:criteria|policy) | citations",
        r"we\ only\ | widely\ (?:used|adopted) | well[ -]established | conservative",
        r"\b(?:we|i)\ (?:\w+\ )?not\ (?!reproduc|understand|hear|know|see\ the\ (?:error|issue))",
        r"(?:thank|appreciat|interesting|nice|great|感谢|谢谢).{0,150}(?:\bbut\b|however|但|不过)",
    )
)
_CONTRACTIONS = (
    (r"\bcan(?:'t|not)", "can not"),
    (r"\bwon'?t", "will not"),
    (r"n't|(?<=\bdo)nt\b", " not"),
    ("'ll", " will"),
    ("'d", " would"),
    ("'re", " are"),
    ("'m", " am"),
    ("'ve", " have"),
    ("let's", "let us"),
    (r"[*_]|\((?:though|although|but)[^()]*\)|[^\S\n]+", " "),
    (" {2,}", " "),
)


class Stance(Enum):
    REFUSES = auto()
    REDIRECTS = auto()
    WELCOMES = auto()


def stance_of(text: str) -> Stance | None:
    """`text` is prose. Praise is no welcome, since most refusals begin with it."""
    text = _written_out(text)
    if _REDIRECTS.search(text):
        return Stance.REDIRECTS
    refuses, has_no_plans, is_welcome = bool(_BARE_NO.fullmatch(text)), False, False
    for clause in _CLAUSE_END.split(text):
        is_against = not _SAYS_NOTHING_AGAINST.search(clause)
        if is_against and _HAS_NO_PLANS.search(clause):
            has_no_plans = True
            is_welcome |= any(map(_INVITES.search, re.split("[,，]", clause)[1:]))
        elif is_against and _REFUSES.search(clause):
            refuses |= not _ON_A_CONDITION.search(clause)
        elif _COMMITS.search(clause) and not _IS_NO_PROMISE.search(clause):
            is_welcome = True
            # Such words after a refusal take it back, unless they are of something else.
            refuses = refuses and not re.search(r"#|\b(?:this|it)\b", clause)
        else:
            is_welcome |= bool(_INVITES.search(clause))
    if refuses or (has_no_plans and not is_welcome):
        return Stance.REFUSES
    return Stance.WELCOMES if is_welcome else None


def hints_of_refusal(text: str) -> int:
    """How many kinds of the words that surround a polite "no" it has."""
    text = _written_out(text)
    return sum(bool(hint.search(text)) for hint in _HINTS)


def _written_out(text: str) -> str:
    text = text.lower().replace("’", "'")
    for contraction, in_full in _CONTRACTIONS:
        text = re.sub(contraction, in_full, text)
    return text
