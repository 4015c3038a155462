"""Share one database safely: locks, pacing, faults, backups and upgrades."""
