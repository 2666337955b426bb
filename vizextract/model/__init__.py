"""What a reading is, and its stored form."""
