from fastapi.testclient import TestClient

from uptake.queries.framework.targets import find_target
from uptake.queries.objective.side_by_side import side_by_side
from uptake.web.app import create_app


def test_frameworks_without_a_profile_are_named_as_not_looked_at(profiled_snapshot):
    table = side_by_side(profiled_snapshot, "gspo")
    [column] = table.columns
    assert (column.target.label, column.settings) == ("trainer v3.0.0", ["--loss gspo"])
    assert (column.facets["ratio"].value, column.facets["clip_high"].value) == ("sequence", 0.2)
    assert [side.label for side in table.without_profile] == ["plain v1.0.0"]


def test_releases_that_compute_the_same_share_a_column(profiled_snapshot):
    within = find_target(profiled_snapshot, "trainer")
    columns = side_by_side(profiled_snapshot, "gspo", within).columns
    assert [(column.since, column.target.release, column.outliers) for column in columns] == [
        ("v1.0.0", "v2.0.0", []),
        ("v3.0.0", None, ["group_size"]),
    ]
    lacking = side_by_side(profiled_snapshot, "cispo", within).without_route
    assert [side.release for side in lacking] == ["v1.0.0"]


def test_the_page_links_each_cell_to_its_code(profiled_instance):
    app = create_app(profiled_instance.engine, 0, profiled_instance.settings.operator_catalog)
    site = TestClient(app)
    page = site.get("/objectives?method=cispo&framework=trainer").text
    assert "/trainer/loss.py#L12" in page and "this code has changed since" in page
    assert site.get("/api/v1/objectives?method=unheard-of").status_code == 404
    assert "without one" in site.get("/api/v1/objectives?framework=trainer@1.0.0").text
    form = {
        "text": "python -m trainer.train --replay",
        "framework": "trainer",
        "to_version": "1.0.0",
    }
    answer = site.post("/explain", data=form).text
    assert "Only Megatron replays routes." in answer and "written for trainer v1.0.0" in answer
