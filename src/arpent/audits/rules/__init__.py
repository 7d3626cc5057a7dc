"""The audit's rules, one module for each subject."""
