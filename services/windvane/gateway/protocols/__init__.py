"""Providers' wire formats. A new one is a module with a `PROTOCOL`, and a row in `provider.PROTOCOLS`."""
