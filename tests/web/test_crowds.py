import threading
from concurrent.futures import ThreadPoolExecutor

from uptake.store.findings.implementations import mark_amended
from uptake.web.publishing import export_files

EXPORT = "/api/v1/export/papers.jsonl"


def test_a_crowd_waits_for_one_build_and_pages_do_not(sample_site, engine, monkeypatch):
    builds, began, go_on = [], threading.Event(), threading.Event()
    write_export = export_files.write_export

    def slowly(*arguments, **keywords):
        builds.append(1)
        began.set()
        assert go_on.wait(60)
        write_export(*arguments, **keywords)

    monkeypatch.setattr(export_files, "write_export", slowly)
    with ThreadPoolExecutor(50) as pool:
        downloads = [pool.submit(sample_site.get, EXPORT) for _ in range(50)]
        assert began.wait(60)
        assert sample_site.get("/methods/gspo").status_code == 200
        assert engine.pool.checkedout() == 1
        go_on.set()
        [(status, content)] = {(d.result().status_code, d.result().content) for d in downloads}
        plain = sample_site.get(EXPORT, headers={"Accept-Encoding": "identity"})
        again = sample_site.get(EXPORT, headers={"If-None-Match": plain.headers["etag"]})
        assert (status, plain.content, again.status_code, len(builds)) == (200, content, 304, 1)
        assert b"2507.18071" in content

        with engine.begin() as connection:
            mark_amended(connection)
        assert (sample_site.get(EXPORT).content, len(builds)) == (content, 2)
