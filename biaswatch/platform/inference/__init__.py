"""Running Hugging Face models on this machine: devices, downloads and encoders."""
