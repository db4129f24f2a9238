"""Files in and out. `reading` and `writing` list the formats, and are all that callers need."""
