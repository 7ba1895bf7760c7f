"""Results that leave the home: tables, LaTeX, figures and the replication bundle."""
