"""Routes for the operator."""
