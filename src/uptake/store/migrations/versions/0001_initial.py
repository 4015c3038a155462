"""Create the tables of facts, findings and the ledger."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "analysis",
        sa.Column("finished_at", sa.DateTime(), nullable=False),
        sa.Column("with_catalog", sa.Boolean(), nullable=False),
        sa.Column("with_corrections", sa.Boolean(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("finished_at", name=op.f("pk_analysis")),
    )
    op.create_table(
        "audit_coverage",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=True),
        sa.PrimaryKeyConstraint("source", "scope", name=op.f("pk_audit_coverage")),
    )
    op.create_table(
        "audit_papers",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("submitted", sa.Date(), nullable=False),
        sa.Column("is_general", sa.Boolean(), nullable=False),
        sa.Column("component", sa.Text(), nullable=True),
        sa.Column("label_is_imported", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_audit_papers")),
    )
    op.create_table(
        "baselines",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("with_all_layers", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("framework", name=op.f("pk_baselines")),
    )
    op.create_table(
        "changes",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("date_is_upper_bound", sa.Boolean(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=True),
        sa.Column("number", sa.Integer(), nullable=True),
        sa.Column("release", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_changes")),
    )
    op.create_table(
        "commits",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("sha", sa.Text(), nullable=False),
        sa.Column("time", sa.DateTime(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("pull_request", sa.Integer(), nullable=True),
        sa.Column("new_sources", sa.Integer(), nullable=False),
        sa.Column("changed_files", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "position", name=op.f("pk_commits")),
    )
    op.create_table(
        "config_spans",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("track", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("syntax", sa.Text(), nullable=False),
        sa.Column("settings", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("cited", sa.JSON(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("repository", "track", "number", name=op.f("pk_config_spans")),
    )
    op.create_table(
        "contribution_rules",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=False),
        sa.Column("documents", sa.JSON(), nullable=False),
        sa.Column("demands", sa.JSON(), nullable=False),
        sa.Column("places", sa.JSON(), nullable=False),
        sa.Column("precedents", sa.JSON(), nullable=False),
        sa.Column("stale_periods", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("framework", name=op.f("pk_contribution_rules")),
    )
    op.create_table(
        "corrections",
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("link", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("method", "framework", name=op.f("pk_corrections")),
    )
    op.create_table(
        "failures",
        sa.Column("slug", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("symptoms", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("slug", name=op.f("pk_failures")),
    )
    op.create_table(
        "fixes",
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("pull_request", sa.Integer(), nullable=True),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("first_release", sa.Text(), nullable=True),
        sa.Column("missing_from", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("method", "framework", "commit", name=op.f("pk_fixes")),
    )
    op.create_index(op.f("ix_fixes_framework"), "fixes", ["framework"], unique=False)
    op.create_table(
        "framework_choices",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("tracked", sa.Boolean(), nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_framework_choices")),
    )
    op.create_table(
        "frameworks",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("short_name", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("recipe_repositories", sa.JSON(), nullable=False),
        sa.Column("former_names", sa.JSON(), nullable=False),
        sa.Column("company", sa.Text(), nullable=True),
        sa.Column("in_audit", sa.Boolean(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=True),
        sa.Column("head", sa.Text(), nullable=True),
        sa.Column("unread_files", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_frameworks")),
    )
    op.create_table(
        "full_texts",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("fetched_at", sa.DateTime(), nullable=False),
        sa.Column("is_whole", sa.Boolean(), nullable=True),
        sa.Column("reader_version", sa.Integer(), nullable=True),
        sa.Column("reading", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("content", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_full_texts")),
    )
    op.create_table(
        "holds",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.Column("methods_before", sa.Integer(), nullable=False),
        sa.Column("dropped", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("framework", name=op.f("pk_holds")),
    )
    op.create_table(
        "implementations",
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("tier", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("date_is_upper_bound", sa.Boolean(), nullable=False),
        sa.Column("pull_request", sa.Integer(), nullable=True),
        sa.Column("first_release", sa.Text(), nullable=True),
        sa.Column("by_author", sa.Boolean(), nullable=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("evidence", sa.JSON(), nullable=False),
        sa.Column("events", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("method", "framework", name=op.f("pk_implementations")),
    )
    op.create_index(
        op.f("ix_implementations_framework"), "implementations", ["framework"], unique=False
    )
    op.create_table(
        "imported_labels",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("component", sa.Text(), nullable=True),
        sa.Column("model_report", sa.Boolean(), nullable=True),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_imported_labels")),
    )
    op.create_table(
        "imported_reports",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("statements", sa.JSON(), nullable=False),
        sa.Column("credit", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_imported_reports")),
    )
    op.create_table(
        "imported_traits",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("largest_policy_b", sa.Double(), nullable=True),
        sa.Column("change_type", sa.Text(), nullable=True),
        sa.Column("code_released", sa.Boolean(), nullable=True),
        sa.Column("affiliations", sa.Text(), nullable=True),
        sa.Column("credit", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_imported_traits")),
    )
    op.create_table(
        "mentions",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("present", sa.Boolean(), nullable=False),
        sa.Column("evidence", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("arxiv_id", "framework", name=op.f("pk_mentions")),
    )
    op.create_index(op.f("ix_mentions_framework"), "mentions", ["framework"], unique=False)
    op.create_table(
        "method_failures",
        sa.Column("failure", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("failure", "method", name=op.f("pk_method_failures")),
    )
    op.create_index(op.f("ix_method_failures_method"), "method_failures", ["method"], unique=False)
    op.create_table(
        "method_keys",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("key", "method", name=op.f("pk_method_keys")),
    )
    op.create_table(
        "methods",
        sa.Column("slug", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("published", sa.Date(), nullable=True),
        sa.Column("arxiv_id", sa.Text(), nullable=True),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("expansion", sa.Text(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=True),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("part_of", sa.Text(), nullable=True),
        sa.Column("failures", sa.JSON(), nullable=False),
        sa.Column("differences", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("slug", name=op.f("pk_methods")),
    )
    op.create_index(op.f("ix_methods_arxiv_id"), "methods", ["arxiv_id"], unique=False)
    op.create_table(
        "model_reports",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("basis", sa.Text(), nullable=False),
        sa.Column("statements", sa.JSON(), nullable=False),
        sa.Column("credit", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_model_reports")),
    )
    op.create_table(
        "option_spans",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("track", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("first", sa.Integer(), nullable=False),
        sa.Column("first_line", sa.Integer(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("end", sa.Integer(), nullable=True),
        sa.Column("cited_since", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("default", sa.Text(), nullable=True),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("cited", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "track", "number", name=op.f("pk_option_spans")),
    )
    op.create_table(
        "own_implementations",
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("record", sa.JSON(none_as_null=True), nullable=False),
        sa.PrimaryKeyConstraint("method", "framework", name=op.f("pk_own_implementations")),
    )
    op.create_table(
        "paper_failure_readings",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_paper_failure_readings")),
    )
    op.create_table(
        "paper_failures",
        sa.Column("failure", sa.Text(), nullable=False),
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("failure", "arxiv_id", name=op.f("pk_paper_failures")),
    )
    op.create_index(
        op.f("ix_paper_failures_arxiv_id"), "paper_failures", ["arxiv_id"], unique=False
    )
    op.create_table(
        "paper_findings",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("reader_version", sa.Integer(), nullable=False),
        sa.Column("in_pool", sa.Boolean(), nullable=False),
        sa.Column("out_of_pool_reason", sa.Text(), nullable=True),
        sa.Column("subject", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=True),
        sa.Column("component", sa.Text(), nullable=True),
        sa.Column("model_report", sa.Boolean(), nullable=True),
        sa.Column("label_is_imported", sa.Boolean(), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("checksum", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_paper_findings")),
    )
    op.create_index(
        op.f("ix_paper_findings_checksum"), "paper_findings", ["checksum"], unique=False
    )
    op.create_index(op.f("ix_paper_findings_in_pool"), "paper_findings", ["in_pool"], unique=False)
    op.create_index(
        op.f("ix_paper_findings_reader_version"), "paper_findings", ["reader_version"], unique=False
    )
    op.create_table(
        "paper_names",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("expansion", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("arxiv_id", "position", name=op.f("pk_paper_names")),
    )
    op.create_index(op.f("ix_paper_names_key"), "paper_names", ["key"], unique=False)
    op.create_table(
        "paper_traits",
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("largest_policy_b", sa.Double(), nullable=True),
        sa.Column("size_basis", sa.Text(), nullable=True),
        sa.Column("size_anchor", sa.Text(), nullable=True),
        sa.Column("change_type", sa.Text(), nullable=True),
        sa.Column("code_released", sa.Boolean(), nullable=True),
        sa.Column("code_basis", sa.Text(), nullable=True),
        sa.Column("companies", sa.JSON(), nullable=True),
        sa.Column("sampled", sa.Boolean(), nullable=False),
        sa.Column("credit", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("arxiv_id", name=op.f("pk_paper_traits")),
    )
    op.create_table(
        "papers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("arxiv_id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("abstract", sa.Text(), nullable=False),
        sa.Column("submitted", sa.Date(), nullable=False),
        sa.Column("authors", sa.Text(), nullable=False),
        sa.Column("categories", sa.Text(), nullable=False),
        sa.Column("comments", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_papers")),
        sa.UniqueConstraint("arxiv_id", name=op.f("uq_papers_arxiv_id")),
    )
    op.create_index(op.f("ix_papers_submitted"), "papers", ["submitted"], unique=False)
    op.create_table(
        "patch_states",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("reader_version", sa.Integer(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("shipments", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("repository", name=op.f("pk_patch_states")),
    )
    op.create_table(
        "patches",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("edits", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "position", name=op.f("pk_patches")),
    )
    op.create_table(
        "pull_coverage",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=False),
        sa.Column("heads", sa.Integer(), nullable=False),
        sa.Column("read", sa.Integer(), nullable=False),
        sa.Column("merged", sa.Integer(), nullable=False),
        sa.Column("too_large", sa.Integer(), nullable=False),
        sa.Column("unreadable", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("repository", name=op.f("pk_pull_coverage")),
    )
    op.create_table(
        "pull_findings",
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("option", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("started", sa.Date(), nullable=False),
        sa.Column("updated", sa.Date(), nullable=False),
        sa.Column("commits", sa.Integer(), nullable=False),
        sa.Column("files", sa.Integer(), nullable=False),
        sa.Column("additions", sa.Integer(), nullable=True),
        sa.Column("deletions", sa.Integer(), nullable=True),
        sa.Column("mergeability", sa.Text(), nullable=False),
        sa.Column("conflicts", sa.Integer(), nullable=True),
        sa.Column("conflicting_paths", sa.JSON(), nullable=False),
        sa.Column("tried_against", sa.Text(), nullable=True),
        sa.Column("tried_as_of", sa.Date(), nullable=True),
        sa.Column("merge_problem", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("method", "repository", "number", name=op.f("pk_pull_findings")),
    )
    op.create_index(
        op.f("ix_pull_findings_framework_state"),
        "pull_findings",
        ["framework", "state"],
        unique=False,
    )
    op.create_table(
        "pull_heads",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("base", sa.Text(), nullable=True),
        sa.Column("started", sa.Date(), nullable=True),
        sa.Column("updated", sa.Date(), nullable=True),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("commits", sa.Integer(), nullable=False),
        sa.Column("files", sa.Integer(), nullable=False),
        sa.Column("additions", sa.Integer(), nullable=True),
        sa.Column("deletions", sa.Integer(), nullable=True),
        sa.Column("papers", sa.Text(), nullable=False),
        sa.Column("has_options", sa.Boolean(), nullable=False),
        sa.Column("subjects", sa.JSON(), nullable=False),
        sa.Column("cited", sa.JSON(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "number", name=op.f("pk_pull_heads")),
    )
    op.create_table(
        "pull_repositories",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("reader_version", sa.Text(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=True),
        sa.Column("content", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_pull_repositories")),
    )
    op.create_table(
        "release_states",
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("release", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("tier", sa.Text(), nullable=True),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("ignored_keys", sa.JSON(), nullable=False),
        sa.Column("example", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("evidence", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("method", "framework", "release", name=op.f("pk_release_states")),
    )
    op.create_index(
        op.f("ix_release_states_framework"), "release_states", ["framework"], unique=False
    )
    op.create_table(
        "releases",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("framework", "tag", name=op.f("pk_releases")),
    )
    op.create_table(
        "repositories",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("extractor_version", sa.Integer(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_repositories")),
    )
    op.create_table(
        "request_turns",
        sa.Column("service", sa.Text(), nullable=False),
        sa.Column("free_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("service", name=op.f("pk_request_turns")),
    )
    op.create_table(
        "review_items",
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("option", sa.Text(), nullable=False),
        sa.Column("doubt", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("evidence", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("candidates", sa.JSON(), nullable=False),
        sa.Column("catalog_lines", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("framework", "option", name=op.f("pk_review_items")),
    )
    op.create_table(
        "rule_files",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("reader_version", sa.Integer(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("files", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("repository", name=op.f("pk_rule_files")),
    )
    op.create_table(
        "set_aside_blocks",
        sa.Column("id_prefix", sa.Text(), nullable=False),
        sa.Column("records", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id_prefix", name=op.f("pk_set_aside_blocks")),
    )
    op.create_table(
        "slugs",
        sa.Column("slug", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("redirects_to", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("slug", name=op.f("pk_slugs")),
    )
    op.create_table(
        "source_states",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("succeeded_at", sa.DateTime(), nullable=True),
        sa.Column("failed_at", sa.DateTime(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("cursor", sa.JSON(none_as_null=True), nullable=True),
        sa.PrimaryKeyConstraint("source", "scope", name=op.f("pk_source_states")),
    )
    op.create_table(
        "starter_blind_spots",
        sa.Column("method", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("method", name=op.f("pk_starter_blind_spots")),
    )
    op.create_table(
        "starter_parts",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("source", "scope", name=op.f("pk_starter_parts")),
    )
    op.create_table(
        "sync_attempts",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("source", "framework", name=op.f("pk_sync_attempts")),
    )
    op.create_table(
        "tags",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("pins", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "position", name=op.f("pk_tags")),
    )
    op.create_table(
        "thread_comments",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("by_bot", sa.Boolean(), nullable=False),
        sa.Column("association", sa.Text(), nullable=False),
        sa.Column("listed_at", sa.DateTime(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "channel", "id", name=op.f("pk_thread_comments")),
    )
    op.create_index(
        op.f("ix_thread_comments_repository_number"),
        "thread_comments",
        ["repository", "number"],
        unique=False,
    )
    op.create_table(
        "thread_failures",
        sa.Column("failure", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("failure", "repository", "number", name=op.f("pk_thread_failures")),
    )
    op.create_table(
        "thread_findings",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("framework", sa.Text(), nullable=False),
        sa.Column("is_pull", sa.Boolean(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("closed_at", sa.DateTime(), nullable=True),
        sa.Column("decided_at", sa.DateTime(), nullable=True),
        sa.Column("deciding_url", sa.Text(), nullable=True),
        sa.Column("maintainer_answered", sa.Boolean(), nullable=False),
        sa.Column("methods", sa.JSON(), nullable=False),
        sa.Column("mentions", sa.JSON(), nullable=False),
        sa.Column("arxiv_ids", sa.JSON(), nullable=False),
        sa.Column("failures", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "number", name=op.f("pk_thread_findings")),
    )
    op.create_index(
        op.f("ix_thread_findings_framework_kind"),
        "thread_findings",
        ["framework", "kind"],
        unique=False,
    )
    op.create_table(
        "thread_methods",
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("proposed", sa.Boolean(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint(
            "method", "proposed", "repository", "number", name=op.f("pk_thread_methods")
        ),
    )
    op.create_table(
        "thread_revisions",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("repository", name=op.f("pk_thread_revisions")),
    )
    op.create_table(
        "threads",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("is_pull", sa.Boolean(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("author", sa.Text(), nullable=True),
        sa.Column("by_bot", sa.Boolean(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("state_reason", sa.Text(), nullable=True),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("closed_at", sa.DateTime(), nullable=True),
        sa.Column("closed_by", sa.Text(), nullable=True),
        sa.Column("merged_at", sa.DateTime(), nullable=True),
        sa.Column("listed_at", sa.DateTime(), nullable=False),
        sa.Column("reviews_read_for", sa.DateTime(), nullable=True),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("repository", "number", name=op.f("pk_threads")),
    )
    op.create_table(
        "trial_merges",
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("head", sa.Text(), nullable=False),
        sa.Column("against", sa.Text(), nullable=False),
        sa.Column("as_of", sa.Date(), nullable=False),
        sa.Column("result", sa.Text(), nullable=False),
        sa.Column("conflicts", sa.JSON(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("repository", "head", name=op.f("pk_trial_merges")),
    )
