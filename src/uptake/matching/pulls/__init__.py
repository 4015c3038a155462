"""Link pull-request heads to the methods that they add."""
