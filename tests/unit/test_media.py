"""Whatever comes in, what is kept is something that the API accepts."""

import io
import random

import pytest
from PIL import ExifTags, Image

from tests.support.samples import pdf, picture, saved
from webapp.media import images
from webapp.media.content import prepare
from webapp.media.kinds import PDF, TEXT, Media, Unusable

TABLE = "BMI,città\n22,雨 🌧\n"


def reopened(data):
    media = prepare(data)
    image = Image.open(io.BytesIO(media.data))
    assert media.media_type == Image.MIME[image.format]
    return image


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_text_is_the_same_however_it_was_saved(encoding, newline):
    assert prepare(TABLE.replace("\n", newline).encode(encoding)) == Media(TEXT, TABLE.encode())


@pytest.mark.parametrize("text", [b"<svg onload='x'/>", b"GIF89a is a format", b"sign = '%PDF-'", b"\x1b[1mlog"])
def test_text_that_resembles_something_else(text):
    assert prepare(text) == Media(TEXT, text)


@pytest.mark.parametrize("kind", images.FORMATS)
def test_every_image_format(kind):
    image = reopened(picture(kind))
    assert (image.format, image.size) == ("JPEG" if kind in images.PHOTO_FORMATS else "PNG", (40, 20))
    assert image.getpixel((5, 5)) == pytest.approx((0, 128, 128), abs=8)


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG"])
def test_a_photo_is_upright_scaled_and_no_longer_says_where_it_was_taken(kind):
    sideways = Image.new("RGB", (2400, 120), "blue")
    sideways.paste("red", (0, 0, 1200, 120))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # Its left edge is its top.
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    image = reopened(saved(sideways, kind, exif=exif.tobytes()))
    assert (image.size, dict(image.getexif())) == ((100, 2000), {})
    assert image.getpixel((50, 100)) == pytest.approx((255, 0, 0), abs=8)


def test_a_flawed_tag_does_not_cost_the_photo():
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Make: "Camera"})
    text_as_resolution = exif.tobytes().replace(b"\x01\x0f\x00\x02", b"\x01\x1a\x00\x02")
    assert text_as_resolution != exif.tobytes()
    assert reopened(saved(Image.new("RGB", (40, 20)), "JPEG", exif=text_as_resolution)).size == (20, 40)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "shown"),
    [
        ("I;16", 0x8000, "PNG", (128, 128, 128)),
        ("CMYK", (255, 0, 0, 0), "JPEG", (0, 255, 255)),
        ("LA", (9, 99), "PNG", (9, 9, 9, 99)),
        ("1", 1, "TIFF", (255, 255, 255)),
    ],
)
def test_colours_survive(mode, colour, kind, shown):
    assert reopened(saved(Image.new(mode, (8, 8), colour), kind)).getpixel((4, 4)) == pytest.approx(shown, abs=3)


def test_an_image_too_heavy_for_base64_is_made_lighter():
    noise = Image.frombytes("RGBA", (1200, 1200), random.Random(1).randbytes(4 * 1200**2))
    assert len(prepare(saved(noise, "PNG", compress_level=0)).source()["data"]) < 5_000_000


@pytest.mark.parametrize("lead", [b"", b"\xef\xbb\xbf\r\n"])
def test_a_pdf_is_kept_as_it_is(lead):
    data = pdf(3)
    assert prepare(lead + data) == Media(PDF, data, 3)


REFUSED = {
    "is empty": lambda: b"",
    "is empty.": lambda: b"\xef\xbb\xbf \r\n",
    r"not UTF-8 text \(see line 2\)": lambda: "tea\ncafé".encode("cp1252"),
    "limit of 5 MB": lambda: b"x" * 5_000_001,
    "not an image, a PDF or a text file": lambda: b"\x7fELF\0\0\0\xff",
    "save it as PDF or CSV": lambda: b"PK\x03\x04\0\0\xff",
    "incomplete image": lambda: picture("PNG", (400, 400))[:-200],
    "70 megapixels": lambda: saved(Image.new("1", (9000, 9000)), "PNG"),
    "several pages": lambda: saved(Image.new("L", (4, 4)), "TIFF", append_images=[Image.new("L", (4, 4))]),
    "incomplete PDF": lambda: pdf()[:200],
    "is encrypted": lambda: pdf(password="secret"),
    "is encrypted,": lambda: pdf(password=""),
    "has 0 pages": lambda: pdf(0),
    "has 601 pages": lambda: pdf(601),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_refusal_names_the_cause(reason):
    with pytest.raises(Unusable, match=reason):
        prepare(REFUSED[reason]())


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", [*images.FORMATS, "PDF"])
def test_a_damaged_file_is_refused_or_mended_but_never_crashes(kind):
    whole, chance, refused = pdf() if kind == "PDF" else picture(kind), random.Random(kind), 0
    for _ in range(60):
        damaged = bytearray(whole[: chance.choice([len(whole), chance.randrange(8, len(whole))])])
        damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        try:
            assert prepare(bytes(damaged)).data
        except Unusable:
            refused += 1
    assert refused
