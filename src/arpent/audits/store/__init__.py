"""The SQL of audits."""
