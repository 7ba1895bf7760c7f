"""The pages show a real model's figures in float32."""


def on_the_cpu(reader):
    reader.monkeypatch.setenv("BIASWATCH_DEVICE", "cpu")
