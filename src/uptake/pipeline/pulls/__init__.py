"""Read unmerged pull-request heads from git."""
