"""What a method or a config computes, facet by facet."""
