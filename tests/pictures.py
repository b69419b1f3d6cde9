"""Pictures to upload."""

import hashlib
import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from warbands.encoding.encoder import encode
from warbands.models import Picture
from warbands.pictures.store import allow_pictures, save_pictures


def saved(image, kind="JPEG", **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def jpeg(colour="olive", size=(64, 48)):
    return saved(Image.new("RGB", size, colour))


def opened(data):
    return Image.open(io.BytesIO(data))


def upload(tab, data, accept="text/html", **fields):
    """As the photo control sends it without scripts. It is the banner unless a `model` is given."""
    fields["picture"] = SimpleUploadedFile("IMG_0001.jpg", data)
    response = tab.client.post(f"{tab.url}/pictures{tab.action}", fields, headers={"Accept": accept})
    tab.open()
    return response


def give(tab, command, colour):
    """Put a picture in place without the decoding process, which is slow to start. Returns its key."""
    large, small = encode(jpeg(colour))
    key = hashlib.sha256(large).hexdigest()
    save_pictures([Picture(key=key, large=large, small=small)])
    allow_pictures(tab.warband, [key])
    assert tab.do(f"{command} {key}").status_code == 200
    return key
