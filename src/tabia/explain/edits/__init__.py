"""The edits between two arms, and the arms that have only some of them."""
