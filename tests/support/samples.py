"""Small files to attach."""

import io

import pypdf
from PIL import Image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def picture(kind="PNG", size=(40, 20)):
    return saved(Image.new("RGB", size, "teal"), kind)


def pdf(pages=1, *, password=None, padding=0):
    writer, file = pypdf.PdfWriter(), io.BytesIO()
    for _ in range(pages):
        writer.add_blank_page(100, 100)
    if padding:
        writer.add_attachment("padding", bytes(padding))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(file)
    return file.getvalue()
