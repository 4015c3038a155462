"""Every key of every release."""
