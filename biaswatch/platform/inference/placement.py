"""Placing a network's layers on the cards of a device, and finding where they are."""

from typing import Any

from biaswatch.platform.inference.devices import Device, free_bytes


def placement(device: Device, parameters: int) -> dict[str, Any]:
    """The arguments by which `from_pretrained` puts the weights straight on the device."""
    if not device.more_cards:
        return {"device_map": device.name}
    free = {int(name.partition(":")[2]): free_bytes(name) for name in device.names}
    # Each card is filled to the same share. Half of what is left over is slack, since a layer is not split.
    share = min((parameters * device.dtype.itemsize / sum(free.values()) + 1) / 2, 1)
    return {"device_map": "sequential", "max_memory": {card: int(free[card] * share) for card in free}}


def check_placement(network: Any) -> None:
    """transformers leaves on the disk what finds no room, and would read it again for every token."""
    if "disk" in (getattr(network, "hf_device_map", None) or {}).values():
        raise MemoryError


def least_free_bytes(network: Any) -> int:
    """The room for what each layer keeps beside its weights, were all devices as full as the fullest."""
    names = {str(parameter.device) for parameter in network.parameters()}
    return min(map(free_bytes, names)) * len(names)
