"""An installed stack: what it has, how to launch on it, and why a job failed."""
