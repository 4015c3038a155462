import sys

from uptake.cli.output import say_table

PROSE = "A sentence that is far too long for the sixty columns of this terminal."
SETTING = "python3 -m verl.trainer.main_ppo actor_rollout_ref.actor.clip_ratio_high=0.28"


def test_only_prose_wraps_and_only_on_a_terminal(capsys, monkeypatch):
    rows = [["Note", PROSE], ["Set", SETTING]]
    monkeypatch.setenv("COLUMNS", "60")
    say_table(rows)
    assert capsys.readouterr().out.splitlines() == [f"  Note  {PROSE}", f"  Set   {SETTING}"]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    say_table(rows)
    assert capsys.readouterr().out.splitlines() == [
        "  Note  A sentence that is far too long for the sixty",
        "        columns of this terminal.",
        f"  Set   {SETTING}",
    ]
