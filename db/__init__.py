"""Storage: tables, migrations, and one module per subject. One function is one transaction."""
