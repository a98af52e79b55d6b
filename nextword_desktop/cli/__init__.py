"""nextword-cli, one module a command."""
