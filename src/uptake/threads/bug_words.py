"""The words by which a thread blames code, and those that only sound so."""

import re

_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII

ALLEGES = re.compile(
    r"""wrong | incorrect | mistake | erroneous | \bbuggy | \bflaw | \bfaulty | \bimproper
    | \bbroken | inconsisten | discrepanc | \bdeviat | contradict
    | \bdifferently\b | \bmis(?:align|calculat|scal|weight|comput)
    | (?:differs?|different|differences?|diverges?|mismatch\w*|departs?|unlike|vs\.?)\b
      [^.\n]{0,50}\b(?:paper|formula|equation|original|definition|reference\ impl)
    | \bpaper\b[^.\n]{0,80}\b(?:but|whereas|while|however)\b[^.\n]{0,40}\b(?:code|implement)
    | \b(?:code|implementation)\b[^.\n]{0,80}\b(?:but|whereas|while)\b[^.\n]{0,30}\bpaper
    | (?:\bnot|n't|\bnever)\ (?:\w+\ ){0,2}(?:match|align|consistent|follow|correct|right\b|proper
      |faithful|equivalent|appl(?:y|ied)|respect|honou?r|tak\w+\ effect|normali[sz]ed|scaled
      |divided|masked|detached|clipped|propagated|forwarded|passed|account|same\ as)
    | \b(?:is|are|be|being)\ (?:\w+\ )?(?:not|never)\ (?:\w+\ )?(?:used|read|called|updated)\b
    | \bno\ effect | \bno-?op\b | \bignor(?:es|ed|ing)\b | \bsilently | \btwice\b | double[ -]count
    | \b(?:skipped|overlooks?|inverted|flipped|swapped|reversed|off[ -]by[ -]one)\b
    | 有误 | 不对 | 不正确 | 不一致 | 不符 | 对不上 | [算写用弄搞]错 | [写弄搞]反 | 有出入
    | (?:计算|实现|逻辑|公式|代码|归一化)[^。\n]{0,8}(?:错误|有错|有问题|存在问题|有点问题|bug)
    | (?:[不未没]有?(?:生效|起作用|被?(?:使用|用到))) | 无效 | 失效 | 被忽略
    | (?:重复|额外|多)(?:计算|缩放|缩小|放大|[除乘][以了]|归一化)
    | \b(?:divided|scaled|multiplied)\ again
    | (?:论文|原文|公式)[^。\n]{0,20}(?:不同|不一样|差异|区别)
    | \b(?:a|this|potential|possible|two|the)\ bugs?\b | \bshould(?:n't|\ not)?\ (?:it\ )?be\b
    | error\ in\ the\ (?:impl|code|calc|comput|formula) | \bproblematic
    | 应该(?:是|为|用|改|除) | (?:是|有|个)\ ?bug""",
    _FLAGS,
)
TITLE_ALLEGES = re.compile(
    r"""\bbugs?\b | \bmissing\b | \bunused | \bshould | instead\ of | \bmismatch | \bbiased
    | incompatible | \bcauses\b | \bonly\b | \bleads\ to | 导致
    | (?:\bnot|n't)\ (?:\w+\ )?(?:work|used|us(?:e|ing)\b|includ|exclud|handl|mask|scal|normali)
    | \b(?:issues?|problems?|errors?)\ (?:with|in)\b | \b(?:drops?|skips?|leaks?|omits?|breaks?)\b
    | \b(?:always|still|even\ (?:when|if|with))\b | 错误 | 缺少 | 缺失 | 遗漏 | 漏了 | 没有""",
    _FLAGS,
)
MENDS = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|corrects?|correctly|repair)\b|修复|修正",
    _FLAGS,
)
FIXES_A_BUG = re.compile(r"\bthis\ (?:pr\ )?fixes\ [^.\n]{0,60}\bbug\b", _FLAGS)
CRASHES = re.compile(
    r"""crash | error\b | exception | \bfail | \braises?\b | \bthrows?\b | \bhang | deadlock
    | \bassert | by\ zero | (?:can't|cannot|unable\ to)\ | 报错 | 出错 | 卡住 | 卡死 | 无法""",
    _FLAGS,
)
MATHS = re.compile(
    r"""(?<![a-z])(?:loss(?:es)?|adv(?:antages?)?|kl|clip\w*|ratios?|baselines?|returns|gae|entropy
      |log[ _-]?p(?:rob\w*|s)?|std|mask(?:s|ed|ing)?|gradients?(?![ _]checkp)|objective|estimator
      |formula|equation|overlong|denominator|logits_to_keep|temperature|scale_rewards)(?![a-z])
    | normali[sz] | whiten | aggregat | importance | penalty
    | (?:reward|value)s?\ (?:scal|comput|calc)
    | 损失 | 优势 | 归一化 | 散度 | 裁剪 | 梯度 | 公式 | 熵 | 重要性""",
    _FLAGS,
)
IMPLEMENTATION = re.compile(r"implement|\bimpl\b|\bpaper|algorithm|实现|论文|算法", _FLAGS)
NOT_THE_CODE = re.compile(
    r"""(?<![a-z])(?:docs?|docstrings?|documentation|readme|typos?|comments?|links?|ci|tests?|e2e
      |lint\w*|notebook|tutorial|metrics?|logging|logged|logger|wandb|log_(?!p)\w+|timers?|hints?
      |annotations?|chore|refactor|revert|nightly|deprecat\w+)(?![a-z]) | 文档 | 日志""",
    _FLAGS,
)
SELDOM_THE_METHOD = re.compile(
    r"""(?<![a-z])(?:examples?|scripts?|datasets?|warnings?|messages?|reproduc\w+|slow\w*|oom
      |mem(?:ory)?|nccl|install\w*|docker|timeout|checkpoints?|ckpt|resum\w+|sav(?:e|ing)|paths?)
      (?![a-z])
    | 脚本 | 数据集 | 显存 | 内存 | 安装 | 复现 | 保存 | 速度""",
    _FLAGS,
)
SURROUNDINGS = re.compile(
    r"""vllm | sglang | \bray\b | \bnpu | ascend | rocm | deepspeed | zero-?3 | lora | peft | qwen
    | llama | gemma | \bvlm?s?\b | multi-?\ ?(?:node|modal) | import | 多机 | 多模态 | 昇腾""",
    _FLAGS,
)
WISHES = re.compile(
    r"""^\W*(?:\[[^\]]*\]\s*)*(?:feat|add|support|introduc|implements?\b|enabl|allow|how\b|remov)
    | \[(?:feat|rfc|proposal) | feature\ request | 支持 | 如何 | 怎么""",
    _FLAGS,
)
BUG_TAG = re.compile(r"[\[【]\s*bug\s*[\]】]|^bug(?:\([^()]*\))?:", _FLAGS)
# Topics, data sets and comparisons, which only sound like faults and methods.
BESIDE_THE_POINT = re.compile(
    r"""(?:inference|rollout|train(?:ing)?|policy)[ -]mismatch | 训推不一致
    | dapo[_\ -]?(?:math|17k)
    | \b[a-z]{2,4}po-[\w.-]{0,40}(?:qwen|llama|deepseek|gemma|\db\b)[\w.-]*
    | \bwhen\ \S+\ is\ (?:disabled|off)\b
    | \b(?:unlike|(?:consistent|inconsistent|compared?|fine|normal)\ (?:with|to)|as\ in)
      \ `?(?-i:[A-Z]{3})[\w+-]*""",
    _FLAGS,
)
BESIDE_A_HOST = re.compile(
    r"""\b(?:gr|p|d)po(?:trainer)?`?(?:\ ?/\ ?|,\ |\ and\ )`?(?-i:[A-Z]{3})
    | (?-i:[A-Z]{3})\w*`?(?:\ ?/\ ?|,\ |\ and\ )`?(?:gr|p|d)po(?:trainer)?\b""",
    _FLAGS,
)
