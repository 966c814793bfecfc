"""One case: its job, the layout of its buffers, and the comparison of its outputs."""
