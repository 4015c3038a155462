"""Routes and charts of the audit."""
