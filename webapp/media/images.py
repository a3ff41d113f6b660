"""Images: upright, small enough for any request, and without their metadata (a photo's says where it was taken)."""

import io
import math
from importlib.util import find_spec

from PIL import Image, ImageOps, UnidentifiedImageError

from webapp.media.kinds import Media, Unusable

MAX_SIDE = 2000  # The API's limit once a request holds over 20 images.
MAX_PIXELS = 70_000_000
MAX_BYTES = 3_750_000  # 5 MB of base64, the least that any host allows.
MAX_PNG_BYTES = 1_500_000  # Every turn sends it again. A larger one is a photo in all but format.
JPEG_QUALITIES = (88, 70, 40)
FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF"]
PHOTO_FORMATS = ("JPEG", "MPO", "AVIF", "HEIF")
HEIC_SIGNS = (b"ftypheic", b"ftypheix", b"ftypmif1")

Image.MAX_IMAGE_PIXELS = None  # Ours is applied once a JPEG has been told to decode at a smaller size.
if find_spec("pillow_heif"):
    import pillow_heif

    pillow_heif.register_heif_opener()
    FORMATS.append("HEIF")


def prepare(data: bytes) -> Media | None:
    """None if this is not an image. Of an animation the API would look at the first frame only, so that is kept."""
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            return _encoded(_upright_and_scaled(image), photo=image.format in PHOTO_FORMATS)
    except UnidentifiedImageError:
        if data[4:12] in HEIC_SIGNS and "HEIF" not in FORMATS:
            raise Unusable("is a HEIC photo. Save it as JPEG, or install `rillet[heic]`.") from None
        return None
    except Unusable:
        raise
    except Exception as error:  # A damaged file can raise anything at all.
        raise Unusable("is a damaged or incomplete image.") from error


def _upright_and_scaled(image: Image.Image) -> Image.Image:
    if image.format == "TIFF" and getattr(image, "is_animated", False):
        raise Unusable("is a TIFF with several pages. Save it as a PDF.")
    scale = MAX_SIDE / max(image.size)
    image.draft(None, (math.ceil(scale * image.width), math.ceil(scale * image.height)))
    if image.width * image.height > MAX_PIXELS:
        raise Unusable(f"has more than the limit of {MAX_PIXELS // 10**6} megapixels.")
    image.getexif()
    image.info.pop("exif", None)  # Now that it is read. Pillow would write it anew, and fail on a flawed tag.
    ImageOps.exif_transpose(image, in_place=True)
    profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA") else None
    if image.mode.startswith("I;16"):  # Converting would clip it to white.
        image = image.convert("I").point(lambda value: value / 256)
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.LANCZOS)
    image.info = {"icc_profile": profile}
    return image


def _encoded(image: Image.Image, *, photo: bool) -> Media:
    if not photo and len(png := _saved(image, "PNG")) <= MAX_PNG_BYTES:
        return Media("image/png", png)
    if image.mode == "RGBA":
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image).convert("RGB")
    for quality in JPEG_QUALITIES:
        if len(jpeg := _saved(image, "JPEG", quality=quality)) <= MAX_BYTES:
            return Media("image/jpeg", jpeg)
    raise Unusable(f"cannot be made smaller than the limit of {MAX_BYTES / 1e6:g} MB for an image.")


def _saved(image: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, icc_profile=image.info.get("icc_profile"), **options)
    return file.getvalue()
