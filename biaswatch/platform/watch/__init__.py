"""Keeping watch: noticing models, auditing them within limits, and telling someone what came of it."""
