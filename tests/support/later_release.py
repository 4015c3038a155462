"""Stand in for a later release of Uptake, which has one more migration."""

import shutil

from uptake.store import migrate, revisions


def add_migration(monkeypatch, folder, *statements):
    """From here on the program knows a further revision that runs these SQL statements."""
    previous = revisions.latest_revision()
    revision = f"{int(previous) + 1:04}"
    migrations = shutil.copytree(revisions.MIGRATIONS, folder / f"migrations-{revision}")
    (migrations / "versions" / f"{revision}_later.py").write_text(
        "from alembic import op\n"
        f"revision, down_revision = {revision!r}, {previous!r}\n"
        "def upgrade():\n"
        f"    for statement in {statements!r}:\n"
        "        op.execute(statement)\n"
    )
    for module in (revisions, migrate):
        monkeypatch.setattr(module, "MIGRATIONS", migrations)
    return revision
