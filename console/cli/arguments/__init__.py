"""What people type: the options that commands share, their values, and tab completion."""
