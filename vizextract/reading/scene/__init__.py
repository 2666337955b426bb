"""What a plot area holds before anyone knows what it means: strokes, markers, fills and their looks."""
