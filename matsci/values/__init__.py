"""From labels to results: values in SI units, materials, events and procedures."""
