"""What `trainathon check` says of the configuration."""
