"""What every layer shares: input checks, the result base, warnings, formats and safe writing."""
