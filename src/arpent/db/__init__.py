"""The database: its connection, tables, migrations and leases."""
