"""From a stack and the catalog to a plan. Every decision is made here, with its reason."""
