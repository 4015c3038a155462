"""How much research reaches working code: the audit's measures, as functions of records."""
