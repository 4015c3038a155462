"""One module for each framework. It stands in for the model, the sampler and the cluster.

`load(text, entry)` gives a block to the framework's own loader, and `run(config, batch)` gives the
advantages that its trainer computes, having left the gradients on the batch.
"""
