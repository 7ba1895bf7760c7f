"""The policy in `biaswatch.yaml`, and how each model stands against it."""
