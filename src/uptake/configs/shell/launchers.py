"""See through the commands that only start another: srun, docker, ray, torchrun, python."""

import posixpath
import re
from dataclasses import dataclass, field
from itertools import takewhile

from uptake.configs.records import Program, ProgramKind
from uptake.configs.shell.text import ShellText

# Each launcher, and how many words that are no options stand between it and its command.
_LAUNCHERS = {
    **dict.fromkeys(("srun", "sbatch", "salloc", "mpirun", "mpiexec", "torchrun", "deepspeed"), 0),
    **dict.fromkeys(("env", "nohup", "time", "sudo", "exec", "nice", "setsid", "stdbuf"), 0),
    **dict.fromkeys(
        ("numactl", "xvfb-run", "uvx", "pdsh", "bsub", "command", "xargs", "parallel"), 0
    ),
    "tmux send-keys": 1,
    **dict.fromkeys(("torch.distributed.run", "torch.distributed.launch", "debugpy", "pdb"), 0),
    **dict.fromkeys(("accelerate.commands.launch", "deepspeed.launcher.runner", "cProfile"), 0),
    **dict.fromkeys(("ssh", "timeout", "taskset", "accelerate launch", "nsys profile"), 1),
    **dict.fromkeys(("uv run", "poetry run", "pixi run", "pdm run", "coverage run"), 1),
    **dict.fromkeys(
        ("conda run", "mamba run", "micromamba run", "tmux new", "tmux new-session"), 1
    ),
    **dict.fromkeys(("docker run", "docker exec", "podman run", "podman exec", "ray job"), 2),
    **dict.fromkeys(("apptainer exec", "apptainer run", "singularity exec", "singularity run"), 2),
    **dict.fromkeys(("enroot start", "kubectl exec", "kubectl run", "ray exec"), 2),
}
# These join their words and hand them to another shell.
_REMOTE_SHELLS = ("ssh", "pdsh")
# Launchers' options that take no value, where the next word does not show it.
_SWITCH = re.compile(
    r"--(?:no-[\w-]+|rm|nv|rocm|init|detach|privileged|interactive|tty|cleanenv|isolated"
    r"|frozen|locked|active|offline|all-extras|overlap|exclusive|pty|label|unbuffered|standalone"
    r"|multi[-_]gpu|use_\w+|writable[\w-]*|contain\w*|fakeroot|live-stream|wait|parsable|rw|root)"
)
_SHORT_SWITCHES = {
    **dict.fromkeys(("docker", "podman", "kubectl", "tmux", "env"), "itd"),
    **dict.fromkeys(("apptainer", "singularity"), "ecCw"),
    "ssh": "46AaCfKNnqTtvXxY",
    "srun": "luOQvK",
    "sudo": "EHi",
    "uv": "qv",
}
# Where xargs and parallel put each of their inputs.
_INPUT = re.compile(r"\{[\d#%./]*\}")
_NAMING_OPTIONS = ("--python", "-p", "--name", "--job-name", "-J", "--with")
_PYTHON = re.compile(r"i?python[\d.]*|\$\{?\w*PY(?:THON)?\w*\}?", re.IGNORECASE)
_SHELLS = ("bash", "sh", "zsh", "dash")
_SCRIPT_ENDINGS = (".sh", ".bash", ".slurm", ".sbatch", ".sub")
_ENVIRONMENT = re.compile(r"[A-Za-z_]\w*=")
_SUBCOMMAND = re.compile(r"[a-z][a-z_-]*")
# What follows these is no setting of a training run.
_BYSTANDERS = re.compile(
    r"pip3?|uv|conda|mamba|micromamba|poetry|apt|apt-get|git|wget|curl|hf|huggingface-cli|ray|wandb"
    r"|modelscope|docker|podman|kubectl|helm|aws|gsutil|gcloud|beaker|scontrol|squeue|sinfo|sacct"
    r"|scancel|nvidia-smi|npu-smi|grep|sed|awk|jq|find|ls|cp|mv|rm|ln|mkdir|tar|rsync|scp|tee|sort"
    r"|tail|head|date|pkill|pgrep|kill|ps|sleep|make|cmake|pytest|ruff|module|sysctl|trap|alias"
    r"|getopt|tensorboard|dd|df|du|tmux|chmod|wait|ulimit|which|type|mktemp|sky|let|cut|tr"
)


@dataclass
class Launch:
    """What a command line comes down to: a program, shell code or a script, and its arguments."""

    arguments: list[ShellText] = field(default_factory=list)
    environment: list[ShellText] = field(default_factory=list)
    programs: list[Program] = field(default_factory=list)
    code: ShellText | None = None
    script: ShellText | None = None
    reads_code_from_input: bool = False


def launch_of(words: list[ShellText]) -> Launch:
    launch = Launch()
    # Only a launcher hands a whole line to a shell.
    if _is_shell_code(words[0]) and "/" not in words[0].chars.partition(" ")[0]:
        return launch
    while words:
        words = _step(words, launch)
    return launch


def _step(words: list[ShellText], launch: Launch) -> list[ShellText]:
    """Takes off the first command, and gives the one that it starts."""
    head, rest = words[0], words[1:]
    name = _name(head)
    launcher = name if name in _LAUNCHERS else " ".join(map(_name, words[:2]))
    launch.reads_code_from_input = False
    if head.chars in ("-m", "--module") and rest:
        module = rest[0].shown
        if module in _LAUNCHERS:
            return rest
        if _BYSTANDERS.fullmatch(module):
            return []
        return _program(ProgramKind.MODULE, module, rest[0], rest[1:], launch)
    if _is_shell_code(head) and head.chars[0] != "/":
        launch.code = ShellText.joined(words, " ")
    elif name in _SHELLS:
        _shell(rest, launch)
    elif _PYTHON.fullmatch(name):
        while rest and rest[0].chars.startswith("-") and rest[0].chars not in ("-m", "-c", "-"):
            rest = rest[2 if rest[0].chars in ("-X", "-W") else 1 :]
        if rest and not rest[0].chars.startswith("-"):
            return _program(ProgramKind.SCRIPT, rest[0].shown, rest[0], rest[1:], launch)
        return rest if rest and rest[0].chars == "-m" else []
    elif launcher in _LAUNCHERS:
        rest = _without_own_words(launcher, rest)
        command = _after_options(rest, _LAUNCHERS[launcher], launch, _SHORT_SWITCHES.get(name, ""))
        launch.reads_code_from_input = not command
        reads_input = [word.chars for word in command if word.chars != "-s"] in (["bash"], ["sh"])
        if name in _REMOTE_SHELLS and command and not reads_input:
            launch.code = ShellText.joined(command, " ")
            return []
        return command
    elif name.endswith(".py"):
        return _program(ProgramKind.SCRIPT, head.shown, head, rest, launch)
    elif name.endswith(_SCRIPT_ENDINGS):
        launch.script, launch.arguments = head, rest
    elif not _BYSTANDERS.fullmatch(name):
        for index, word in enumerate(rest):
            # Some wrapper of the user's own.
            is_first = index == 0 and not head.is_known and word.chars == "-m"
            if is_first or starts_python(rest[index : index + 2]):
                return rest[index:]
        if not head.is_known and rest and _is_start(rest[0]):
            return rest
        has_subcommand = bool(rest and _SUBCOMMAND.fullmatch(rest[0].chars))
        name = f"{name} {rest[0].chars}" if has_subcommand else name
        return _program(ProgramKind.COMMAND, name, head, rest[has_subcommand:], launch)
    return []


def _without_own_words(launcher: str, words: list[ShellText]) -> list[ShellText]:
    """Some launchers have words of their own within the command, or after it."""
    if launcher == "tmux send-keys":
        return [word for word in words if word.chars not in ("C-m", "Enter", "ENTER")]
    if launcher not in ("xargs", "parallel"):
        return words
    command = takewhile(lambda word: not word.chars.startswith(":::"), words)
    return [ShellText(_INPUT.sub(_hidden, word.chars), word.origins) for word in command]


def _hidden(found: re.Match[str]) -> str:
    return ShellText(found[0], []).hidden().chars


def _program(
    kind: ProgramKind, name: str, word: ShellText, arguments: list[ShellText], launch: Launch
) -> list[ShellText]:
    chars = [argument.chars for argument in arguments]
    if "--" in chars and (inner := arguments[chars.index("--") + 1 :]) and _is_start(inner[0]):
        # Such a launcher hands its command to a shell, so `\&\&` joins two.
        if any(later.chars in ("&&", ";") for later in inner):
            launch.code = ShellText.joined(map(_quoted, inner), " ")
            return []
        return inner
    launch.programs.insert(0, Program(kind, name, word.origin.line, word.origin.file))
    # A framework's own launcher takes the training script first.
    if kind is ProgramKind.MODULE and chars and chars[0].endswith(".py") and "=" not in chars[0]:
        return arguments
    launch.arguments = arguments
    return []


def _quoted(word: ShellText) -> ShellText:
    is_plain = (
        word.chars in ("&&", ";", "|", ">") or "'" in word.chars or word.chars.count('"') == 1
    )
    return word if is_plain else ShellText.joined([word.saying("'"), word, word.saying("'")])


def _shell(words: list[ShellText], launch: Launch) -> None:
    takes_code = False
    while words and words[0].chars.startswith("-"):
        option = words[0].chars
        takes_code |= not option.startswith("--") and "c" in option
        words = words[2 if option.endswith("o") else 1 :]
    if takes_code and words:
        launch.code, launch.arguments = words[0], words[2:]
    elif words:
        launch.script, launch.arguments = words[0], words[1:]
    launch.reads_code_from_input = not words


def _after_options(
    words: list[ShellText], operands: int, launch: Launch, switches: str = ""
) -> list[ShellText]:
    option = ""
    for index, word in enumerate(words):
        chars = word.chars
        if chars == "--" and not operands:
            return words[index + 1 :]
        if option == "--entrypoint":
            return [word, *_after_options(words[index + 1 :], 0, launch, switches)[1:]]
        if chars.startswith("--wrap="):
            return [word[len("--wrap=") :]]
        if chars in ("-m", "--module") and not operands:
            following = [later for later in words[index + 1 :] if later.chars[:1] != "-"]
            if following and not following[0].chars[:1].isdigit():
                return [word, *words[words.index(following[0], index) :]]
        if chars.startswith("-"):
            is_switch = chars == "--" or _SWITCH.fullmatch(chars) or not chars[1:].strip(switches)
            option = "" if "=" in chars or is_switch else chars
            continue
        if _ENVIRONMENT.match(chars) and not _is_shell_code(word):
            launch.environment.append(word)
        elif option not in _NAMING_OPTIONS and _is_start(word):
            return words[index:]
        elif not option and operands:
            operands -= 1
        elif not option and (word.is_known or not any(map(_is_start, words[index + 1 :]))):
            return words[index:]
        option = ""
    return []


def _name(word: ShellText) -> str:
    return posixpath.basename(word.shown)


def _is_start(word: ShellText) -> bool:
    name = _name(word)
    if _is_shell_code(word) or name in _SHELLS or _PYTHON.fullmatch(name):
        return True
    is_launcher = name in _LAUNCHERS or name in ("uv", "accelerate", "ray", "source")
    return is_launcher or (name.endswith((".py", *_SCRIPT_ENDINGS)) and "=" not in word.chars)


def starts_python(words: list[ShellText]) -> bool:
    if _is_shell_code(words[0]):
        return bool(
            re.search(r"\b(?:python[\d.]*|uv run) (?:-[um] |\S{1,200}\.py\b)", words[0].chars)
        )
    if _name(words[0]) in ("torchrun", "srun"):
        return True
    is_python = words[1:] and _PYTHON.fullmatch(_name(words[0]))
    return bool(is_python and (words[1].chars in ("-m", "-u") or words[1].chars.endswith(".py")))


def _is_shell_code(word: ShellText) -> bool:
    return " " in word.chars.strip() and not word.chars.lstrip().startswith(("{", "[", "-"))
