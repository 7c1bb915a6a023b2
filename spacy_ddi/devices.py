"""The GPU. Networks go where thinc's ops are, which takes both CuPy and a CUDA build of PyTorch."""

import torch
from thinc.api import CupyOps, get_current_ops, get_torch_default_device, require_gpu

from .errors import InputError


def use_gpu(gpu_id: int) -> None:
    """Put the pipelines that are made from now on onto this GPU. With -1, change nothing."""
    if gpu_id < 0:
        return
    if gpu_id >= (count := torch.cuda.device_count()):
        raise InputError(f"There is no GPU {gpu_id}: PyTorch {torch.__version__} sees {count}.")
    try:
        require_gpu(gpu_id)
    except ValueError as error:
        raise InputError(f"{error}. A GPU needs the extra `cuda12x`.") from error


def torch_device() -> torch.device:
    if isinstance(get_current_ops(), CupyOps) and not torch.cuda.is_available():
        raise InputError(
            f"spaCy was told to use a GPU, but PyTorch {torch.__version__} sees none. "
            "Install a CUDA build of PyTorch, or call spacy.require_cpu()."
        )
    return get_torch_default_device()


def half_precision(device: torch.device) -> torch.autocast:
    """A context that does matrix products in bfloat16, on the GPUs that are built for it."""
    is_quick = device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)
    return torch.autocast("cuda", torch.bfloat16, enabled=is_quick)
