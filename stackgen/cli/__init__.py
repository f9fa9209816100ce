"""Arguments and printing. Only this layer writes to the terminal or exits."""
