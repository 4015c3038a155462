import io
import json

from tests.support.sample_findings import LOSS_MODE, add_sample


def test_explain_a_script_saved_on_windows(uptake, instance, tmp_path):
    add_sample(instance.engine)
    script = tmp_path / "run.sh"
    text = f"loss=gspo\r\nrun {LOSS_MODE}=$loss \\\r\n eps_clip_c=10 a.kl='$x\x1b[2J'\r\n"
    script.write_bytes(text.encode("utf-8-sig"))
    ran = uptake("explain", script, "--framework", "verl@0.6.1", "--to", "trl")
    assert ran.status == 0
    for part in ("=gspo (line 2)", "Mask the padding", "importance_sampling_level=sequence"):
        assert part in ran.out
    assert "\x1b" not in ran.out
    answer = json.loads(uptake("explain", script, "--framework", "verl@0.6.1", "--json").out)
    assert [each["method"] for each in answer["methods"]] == ["gspo"]


def test_scan_standard_input(uptake, instance, monkeypatch):
    add_sample(instance.engine)

    def scan(*options):
        text = b"GSPO, MPFlow, TWIN and arXiv:2612.99999"
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text)))
        return uptake("scan", "-", *options).out

    for part in ("verl, trl, areal", "Out of scope", "“TWIN” is ambiguous", "verl 2026-08-20"):
        assert part in scan()
    answer = json.loads(scan("--json"))
    assert (answer["matches"][0]["method"], answer["unresolved"]) == ("gspo", ["2612.99999"])


def test_files_that_cannot_be_used_are_refused(uptake, tmp_path):
    (tmp_path / "large").write_bytes(b"a" * 1_000_001)
    (tmp_path / "wide").write_text("GSPO", encoding="utf-16")
    for name, cause in {"large": "over 1 MB", "wide": "UTF-8", "gone": "cannot be read"}.items():
        for command in (["scan"], ["explain", "--framework", "verl"]):
            ran = uptake(*command, tmp_path / name)
            assert (ran.status, ran.out) == (2, "")
            assert cause in ran.err
