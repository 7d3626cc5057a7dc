"""What every part needs: URLs, errors, messages, settings and limits. It reaches no network and no database."""
