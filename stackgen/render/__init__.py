"""From a plan to files, and the folder that holds them."""
