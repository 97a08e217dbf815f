"""What every service needs: an app, settings, problems, keys, telemetry and a database."""
