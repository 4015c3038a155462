"""Help for whoever writes a profile or advisories. It reads git, and no database."""
