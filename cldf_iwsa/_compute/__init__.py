"""Arrays, kernels and threads. Nothing here knows of linguistics."""
