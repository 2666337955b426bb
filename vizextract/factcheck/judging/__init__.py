"""The findings, and how far each can be relied on."""
