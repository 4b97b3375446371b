"""Finding out whether evidence, or the condition that a todo waits for, is so."""
