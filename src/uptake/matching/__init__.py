"""Link methods to the code that implements them."""
