"""Heat maps, and markers that are coloured by value."""
