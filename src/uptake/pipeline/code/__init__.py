"""Read histories, releases, patches and contribution rules from git."""
