"""Reading a git repository that the fixer controls. Nothing here writes to it."""
