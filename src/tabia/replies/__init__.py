"""The only reply reader, for ledgers and logs alike: from a reply to the action that it names."""
