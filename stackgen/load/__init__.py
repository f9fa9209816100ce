"""From files to the model: YAML with line numbers, the catalog of recipes, stack files and the matrix."""
