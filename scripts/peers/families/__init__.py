"""One module for each kind of work: its peers, and how to make a row of it."""
