"""SVG, drawn without loading any outside file or address."""
