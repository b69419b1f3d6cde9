"""Pictures to upload."""

import io

from PIL import Image


def saved(image, kind="JPEG", **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def jpeg(colour="olive", size=(64, 48)):
    return saved(Image.new("RGB", size, colour))


def opened(data):
    return Image.open(io.BytesIO(data))
