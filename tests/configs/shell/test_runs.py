import pytest

from tests.support.configs import gaps, read, values
from uptake.domain.errors import InputError

RUN = "python3 -m pkg.main a.mode=gspo"


@pytest.mark.parametrize(
    "script",
    [
        f'srun --nodes=1 -w "$head" --overlap bash -lc "cd /w && {RUN}"',
        f"srun -N 2 -t 10 -l --gres gpu:8 {RUN}",
        f'sbatch --gres=gpu:8 --wrap="{RUN}"',
        f"sbatch -p gpu --wrap '{RUN}'",
        f"sbatch <<EOF\n#!/bin/bash\n#SBATCH -N 1\n{RUN}\nEOF",
        f"cat <<EOF | sbatch\n{RUN}\nEOF",
        f"cat > job.sh <<EOF\n{RUN}\nEOF\nsbatch job.sh",
        f'ssh -i key me@host "conda activate x; {RUN}"',
        f"ssh host {RUN}",
        f"ssh host <<EOF > log 2>&1 &\n{RUN}\nEOF",
        f"ssh host bash -s <<'EOF'\n{RUN}\nEOF",
        f"docker run --rm -it --gpus all -v $PWD:/w --name python image:1 {RUN}",
        "docker run -e M=gspo image bash -c 'python3 -m pkg.main a.mode=$M'",
        f'docker run --entrypoint bash image -c "{RUN}"',
        f'apptainer exec --nv x.sif bash -c "{RUN}"',
        f"kubectl exec -it pod -- {RUN}",
        f"ray job submit --no-wait --runtime-env-json='{{\"a\": 1}}' --working-dir . -- {RUN}",
        "torchrun --standalone --nproc_per_node 8 -m pkg.main a.mode=gspo",
        "python -m torch.distributed.run --nnodes=1 -m pkg.main a.mode=gspo",
        "accelerate launch --config_file z3.yaml --multi_gpu -m pkg.main a.mode=gspo",
        "deepspeed --num_gpus 8 --module pkg.main a.mode=gspo",
        "uv run --isolated --extra vllm --python python3.12 -m pkg.main a.mode=gspo",
        f"uv run submit.py --cluster x -- source env.sh \\&\\& {RUN}",
        f"nohup timeout 2h env A=1 {RUN} > log 2>&1 &",
        f'tmux send-keys -t rl "{RUN}" C-m',
        f"seq 2 | xargs -n 1 -P 2 {RUN}",
        f"parallel -j2 {RUN} ::: 1 2",
        f"FROM image\nCMD {RUN}",
        'FROM image\nENTRYPOINT ["python3", "-m", "pkg.main", "a.mode=gspo"]',
        f"my_wrapper --queue fast {RUN}",
        "$PYTHON -u -m pkg.main a.mode=gspo",
        f'CMD="{RUN}"\neval "$CMD"',
        f"read -r -d '' CMD <<EOF\n{RUN}\nEOF\n$CMD",
        f'COMMAND="{RUN}" sbatch --nodes=2 ray.sub',
        f"cat <<EOF\nDon't\nEOF\n{RUN}",
        f'ROOT=<YOUR PATH>\nif [ -z "$DIR" ]; then exit 1; fi\n{RUN}',
        f'if [ $# -lt 1 ]; then echo "give a model"; else {RUN}; fi',
        f"$ {RUN}",
        "python3 -m pkg.main `# the user's note` \\\n a.mode=gspo",
        f"{RUN}\nexit 0\npython3 -m pkg.main a.mode=ppo a.more=1",
    ],
)
def test_the_settings_reach_the_program_through_any_launcher(script):
    reading = read(script)
    assert reading.programs[0].name == "pkg.main"
    assert not {"syntax", "not_parsed"} & {gap.kind for gap in reading.gaps}
    [setting] = reading.settings
    assert (setting.text, setting.is_known, setting.is_conditional) == ("a.mode=gspo", True, False)
    assert "a.mode" in script.split("\n")[setting.line - 1]


def test_a_console_command_has_its_subcommand_and_flags_their_values():
    script = "A=1 srun swift rlhf --plugins p.py --clip 0.2 0.28 --use-tis --tag a=b --lr=-1 > log"
    reading = read(script)
    assert [program.name for program in reading.programs] == ["swift rlhf"]
    expected = {"--plugins": "p.py", "--clip": "0.2 0.28", "--use-tis": "", "--tag": "a=b"}
    assert values(reading) == expected | {"--lr": "-1"}


@pytest.mark.parametrize(
    "lost", ["\n  a.lost=1", " \\\n  # old=1 \\\n  a.lost=1", " \\ \n  a.lost=1", "\nX=(a.lost=1)"]
)
def test_a_setting_that_bash_never_passes_is_not_set(lost):
    reading = read(RUN + lost)
    assert list(values(reading)) == ["a.mode"]
    assert [(one.key, one.line) for one in reading.never_passed] == [
        ("a.lost", lost.count("\n") + 1)
    ]


def test_a_plain_key_after_a_missing_backslash_is_not_taken_for_a_variable():
    assert [one.text for one in read(f"{RUN}\n  seed=2").never_passed] == ["seed=2"]


@pytest.mark.parametrize("typed", ["a.b=[1, 2]", "a.b = 1", "--lr 1 —use-tis"])
def test_a_word_that_is_no_setting_is_named(typed):
    assert set(gaps(read(f"python t.py {typed}"))) == {("stray_word", 1)}


def test_settings_with_no_program_are_an_excerpt():
    assert values(read("ARGS=(--use-tis)\n--clip 0.2\n+a.b=1")) == {
        "--use-tis": "",
        "--clip": "0.2",
        "a.b": "1",
    }


@pytest.mark.parametrize(
    "script",
    [
        'M=ppo\n[ "$X" = 1 ] && M=gspo\npython t.py a.n=1 a.mode=$M',
        'if [ -n "${X:-}" ]; then E="a.mode=gspo"; fi\npython t.py a.n=1 $E',
        'A=(a.n=1)\ncase $X in g*) A+=(a.mode=gspo);; esac\npython t.py "${A[@]}"',
        "python t.py a.n=1 ${X:+a.mode=gspo}",
        "if test -f x; then python t.py a.n=1 a.mode=gspo; else python t.py a.n=1; fi",
        "for m in ppo gspo; do python t.py a.n=1 a.mode=$m; done",
    ],
)
def test_what_depends_on_the_environment_is_conditional(script):
    settings = read(script).effective()
    assert (settings["a.mode"].value, settings["a.mode"].is_conditional) == ("gspo", True)
    assert not settings["a.n"].is_conditional


def test_a_child_shell_sees_only_what_is_exported():
    settings = read("export A=1; B=2; bash -c 'python t.py s.a=$A s.b=$B'").settings
    assert [(one.value, one.is_known) for one in settings] == [("1", True), ("$B", False)]


def test_nothing_is_run_and_what_is_hidden_is_listed(tmp_path):
    script = f'source common.sh\npython t.py a.b=$(touch {tmp_path}/ran) $MORE "$@"\necho "oops\n'
    reading = read(script)
    assert [setting.is_known for setting in reading.settings] == [False]
    expected = [("caller_arguments", 2), ("more_arguments", 2), ("not_opened", 1), ("syntax", 3)]
    assert sorted(gaps(reading)) == expected
    assert list(tmp_path.iterdir()) == []


def test_the_training_run_is_told_from_the_scripts_other_programs():
    script = "python -m sglang.launch_server --a 1 --b 2 --c 3 &\n"
    script += "python train.py --lr 1\npip install --user x"
    reading = read(script)
    assert values(reading) == {"--lr": "1"}
    assert [run.programs[0].name for run in reading.other_runs] == ["sglang.launch_server"]


def test_included_scripts_are_followed_with_their_own_lines():
    files = {
        "ops/models/a.sh": "\nMODEL=(--layers 2)\nsource ops/models/a.sh",
        "ops/inner.sh": 'python train.py "$@" --kl $KL',
    }
    script = """DIR="$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")" &>/dev/null && pwd)"
source "$DIR/models/a.sh"
KL=k3 bash $REPO/ops/inner.sh ${MODEL[@]}"""
    reading = read(script, "ops/run.sh", files)
    places = [(one.text, one.file, one.line) for one in reading.settings]
    assert places == [("--layers 2", "ops/models/a.sh", 2), ("--kl k3", "ops/inner.sh", 1)]
    assert reading.gaps == []
    assert gaps(read(script + " --x", "ops/run.sh", {}))[-1] == ("not_found", 3)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("a=xxxx\n" + "a=$a$a\n" * 40, "variables grow"),
        ("f() { f; f; f; }; f", "steps"),
        ("a='eval $a'; eval $a", "nested"),
        ("run " + "a " * 100_001, "words"),
    ],
    ids=lambda text: text[:12],
)
def test_a_script_that_would_never_end_is_refused(script, cause):
    with pytest.raises(InputError, match=cause):
        read(script)


@pytest.mark.parametrize(
    "script", [f"seq 2 | xargs -I{{}} {RUN} a.n={{}}", f"{RUN} -m 'a.n=range(1,3)'"]
)
def test_what_a_sweep_fills_in_is_not_known(script):
    assert [setting.is_known for setting in read(script).settings] == [True, False]


def test_hydra_sweeps_over_commas_only_in_a_multirun():
    typed = " a.n=4,8 a.list=[1,2]"
    swept = read(f"{RUN} --multirun{typed}").settings[2:]
    assert [(one.value, one.is_conditional) for one in swept] == [
        ("4", True),
        ("8", True),
        ("[1,2]", False),
    ]
    assert read(RUN + typed).settings[1].value == "4,8"


def test_windows_line_ends_are_named_where_they_would_break_a_file():
    script = f"set -x\r\n{RUN} \\\r\n a.n=4\r\n"
    reading = read(script, "run.sh")
    assert [setting.text for setting in reading.settings] == ["a.mode=gspo", "a.n=4"]
    assert [(gap.kind, gap.line) for gap in reading.gaps] == [("line_ends", 2)]
    assert read(script, "").gaps == []
