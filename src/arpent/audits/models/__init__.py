"""The records of an audit."""
