"""The work that several desks share, such as a refresh or a step in a todo's life."""
