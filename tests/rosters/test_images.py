import io

import pytest
from PIL import Image

from rosters.printing.renderer import Job
from rosters.printing.worker import image_of
from rosters.templatetags.emblems import inline_emblem

PAGE = "<style>@page { size: 200px 100px; margin: 0 } body { margin: 0 } img { width: 200px }</style>"


def jpeg(colour):
    output = io.BytesIO()
    Image.new("RGB", (20, 10), colour).save(output, "JPEG")
    return output.getvalue()


def rendered(html, pictures=None, image_format="PNG"):
    return Image.open(io.BytesIO(image_of(Job(PAGE + html, pictures or {}, ()), (400, 200), image_format)))


@pytest.mark.parametrize("image_format", ["PNG", "JPEG"])
def test_an_image_has_the_size_and_format_asked_for(pango, image_format):
    image = rendered("Hello", image_format=image_format)
    assert (image.size, image.format) == ((400, 200), image_format)


def test_a_changed_picture_makes_a_new_image(pango):
    for colour in ((255, 0, 0), (0, 0, 255)):
        image = rendered('<img src="a.jpg">', {"a.jpg": jpeg(colour)})
        assert image.getpixel((200, 100)) == pytest.approx(colour, abs=3)


def test_only_the_pictures_of_the_job_are_shown(pango, tmp_path):
    (file := tmp_path / "b.jpg").write_bytes(jpeg("red"))
    rendered('<img src="a.jpg">', {"a.jpg": jpeg("red")})
    assert rendered(f'<img src="a.jpg"><img src="{file.as_uri()}">').getcolors() == [
        (80_000, (255, 255, 255))
    ]


def test_an_inline_emblem_takes_the_warbands_colour(pango):
    style = "<style>p { color: var(--livery); font-size: 90px; margin: 0 }</style>"
    image = rendered(f'{style}<p data-colour="azure">{inline_emblem("lion")}</p>')
    assert (0x1F, 0x4A, 0x7A) in {colour for _, colour in image.getcolors(80_000)}
