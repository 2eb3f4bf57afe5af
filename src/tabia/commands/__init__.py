"""A module or folder for each command. Each composes the layers below."""
