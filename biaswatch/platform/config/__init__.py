"""The home's `biaswatch.yaml`: its sections, and the models that its names stand for."""
