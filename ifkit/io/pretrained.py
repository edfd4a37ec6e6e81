"""Inception v3's ImageNet weights, from Hugging Face."""

from pathlib import Path

from ifkit._base.extras import needs_extra

REPOSITORY = "timm/inception_v3.tv_in1k"
REVISION = "393d84cc85c467d8fbc0dc81a65c04e87a32572c"


def inception_weights() -> Path:
    """Return the file of weights, which is downloaded once (95 MB) and then kept."""
    with needs_extra("data"):
        from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(REPOSITORY, "model.safetensors", revision=REVISION))
    except Exception as error:  # a cut download is no OSError, but the transport's own
        raise OSError(
            f"could not get {REPOSITORY} from Hugging Face: {error}\n"
            "Run `ifkit fetch inception` once while online."
        ) from error
