"""Reading build files that anyone wrote, to lint, compare and import them."""
