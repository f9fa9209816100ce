"""What a host lets a stack do: the features that are built, and then lost at run time."""
