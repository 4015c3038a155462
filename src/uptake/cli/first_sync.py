"""Say what a first sync will fetch, before it begins."""

from uptake.cli.output import warn
from uptake.domain.addresses import is_path
from uptake.pipeline.instance import Instance
from uptake.pipeline.scheduling.schedule import has_never_synced


def announce_first_sync(instance: Instance, advice: str) -> None:
    if not has_never_synced(instance):
        return
    settings = instance.settings
    warn(f"The first sync begins. It keeps its data in {settings.home}, and fetches, roughly:")
    if not is_path(settings.git_url):
        warn("  The frameworks' git histories and pull requests: 2 GB, in under an hour.")
    warn("  arXiv's metadata since 2025, in under an hour; then some full texts, for hours.")
    if settings.github_token:
        warn("  GitHub's issues and comments: about an hour, with your GITHUB_TOKEN.")
    else:
        warn("  GitHub's issues and comments: open ones in 2 hours, all in 2 days.")
        warn("  With GITHUB_TOKEN set, which needs no permissions, all come in about an hour.")
    warn(advice)
