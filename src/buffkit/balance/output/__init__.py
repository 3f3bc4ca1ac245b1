"""What a balance run shows: tables, text, JSON and charts. Nothing here changes a figure."""
