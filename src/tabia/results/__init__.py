"""What every command gives back, and the one writer of its JSON, Markdown, page, plot and terminal output."""
