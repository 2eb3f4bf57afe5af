"""An agent's own code, in any language, reached through the addresses that its SDK takes from the environment."""
