"""Saves one picture in every form that KeraScreen reads, with encoders that it does not use.

    write_forms.py FOLDER [PHOTO]

Without a photo it draws a small eye, which is how crate/rare/tests/forms was made, and writes
the test workbooks. A name with "exact" must decode to original.png exactly, and one with "grey" is
compared with its grey. One with "refused" is of a kind that is not read.
It needs imagecodecs, numpy, openpyxl, pillow, pillow-heif, pydicom, pyjpegls and tifffile.
"""

import datetime
import io
import sys
from pathlib import Path
from typing import Any

import imagecodecs
import jpeg_ls as charls
import numpy as np
import openpyxl
import pillow_heif
import pydicom
import tifffile
from PIL import Image, ImageFilter
from pydicom import uid
from pydicom.encaps import encapsulate

Pixels = Any

# For each EXIF orientation, the turn that it undoes.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
# Red, green and blue as CIE xy, and gamma.
SPACES = {
    "p3": ((0.68, 0.32, 0.265, 0.69, 0.15, 0.06), 2.2),
    "adobe": ((0.64, 0.33, 0.21, 0.71, 0.15, 0.06), 563 / 256),
}


def drawn_eye() -> Image.Image:
    """Lopsided and strongly coloured, so that no wrong turn or matrix can pass."""
    y, x = np.mgrid[:38, :54]
    pixels = np.dstack([235 - 2 * y, 60 + 2 * x + y, 50 + 2 * x])
    for cx, cy, radius, colour in [(21, 16, 12, (40, 110, 150)), (21, 16, 5, (5, 5, 10))]:
        pixels[np.hypot(x - cx, y - cy) < radius] = colour
    pixels[30:] = (250, 245, 240)
    return Image.fromarray(pixels.astype(np.uint8)).filter(ImageFilter.GaussianBlur(4))


def saved(image: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def exif(orientation: int) -> bytes:
    tags = Image.Exif()
    tags[0x112] = orientation
    return bytes(tags.tobytes())


def in_space(image: Image.Image, name: str) -> tuple[Image.Image, bytes]:
    primaries, gamma = SPACES[name]
    icc = imagecodecs.cms_profile(
        "rgb", whitepoint=(0.3127, 0.329), primaries=primaries, gamma=gamma
    )
    pixels = imagecodecs.cms_transform(np.asarray(image), imagecodecs.cms_profile("srgb"), icc)
    return Image.fromarray(pixels), bytes(icc)


def with_srgb_curve(level: int) -> int:
    light = (level / 255) ** 2.2
    return round(255 * max(1.055 * light ** (1 / 2.4) - 0.055, min(12.92 * light, 0.04045)))


def paired(image: Image.Image) -> Pixels:
    """Two lumas, then their Cb and Cr."""
    pairs = np.asarray(image.convert("YCbCr")).reshape(image.height, -1, 2, 3)
    return np.dstack([pairs[..., 0], pairs[..., 1:].mean(2).round()]).astype(np.uint8)


def common(image: Image.Image) -> dict[str, bytes]:
    deep = np.asarray(image).astype(np.uint16) * 257
    forms = {
        "baseline.jpg": saved(image, "JPEG", quality=95),
        "progressive.jpg": saved(image, "JPEG", quality=95, progressive=True),
        "restarts.jpg": saved(image, "JPEG", quality=95, subsampling=1, restart_marker_rows=1),
        "rgb.jpg": saved(image, "JPEG", quality=95, keep_rgb=True),
        "cmyk.jpg": saved(image.convert("CMYK"), "JPEG", quality=95),
        "ycck.jpg": imagecodecs.jpeg8_encode(
            255 - np.asarray(image.convert("CMYK")), 95, colorspace="cmyk", outcolorspace="ycck"
        ),
        "grey.jpg": saved(image.convert("L"), "JPEG", quality=95),
        "exact-16.png": imagecodecs.png_encode(deep),
        "exact-alpha.png": saved(image.convert("RGBA"), "PNG"),
        "exact-turned.png": saved(image.transpose(TURNS[6]), "PNG", exif=exif(6)),
        "exact.bmp": saved(image, "BMP"),
        "exact-turned.webp": saved(image.transpose(TURNS[8]), "WEBP", lossless=True, exif=exif(8)),
        "lossy.webp": saved(image, "WEBP", quality=95),
    }
    for orientation, turn in TURNS.items():
        turned = image.transpose(turn)
        forms[f"turned-{orientation}.jpg"] = saved(
            turned, "JPEG", quality=95, exif=exif(orientation)
        )
    for space in SPACES:
        converted, icc = in_space(image, space)
        for ending, kind in {"jpg": "JPEG", "png": "PNG", "webp": "WEBP", "heic": "HEIF"}.items():
            forms[f"{space}.{ending}"] = saved(converted, kind, quality=95, icc_profile=icc)
        forms[f"{space}.tif"] = saved(converted, "TIFF", icc_profile=icc)
    camera = Image.Exif()
    camera[0x8769] = {0xA001: 0xFFFF, 0xA005: {1: "R03"}}
    forms["adobe-by-exif.jpg"] = saved(in_space(image, "adobe")[0], "JPEG", quality=95, exif=camera)
    return forms


def tiffs(image: Image.Image) -> dict[str, bytes]:
    def tiff(pixels: Pixels, photometric: str = "rgb", **options: object) -> bytes:
        file = io.BytesIO()
        tifffile.imwrite(file, pixels, photometric=photometric, metadata=None, **options)
        return file.getvalue()

    def subsampled() -> bytes:
        """tifffile writes these blocks only as greys, so the tags are changed afterwards."""
        blocks = paired(image).reshape(image.height, -1)
        file = io.BytesIO(tiff(blocks, "minisblack", extratags=[(530, "H", 2, (2, 1), True)]))
        with tifffile.TiffFile(file) as written:
            for tag, value in {256: image.width, 258: (8, 8, 8), 262: 6, 277: 3}.items():
                written.pages[0].tags[tag].overwrite(value)
        return file.getvalue()

    rgb, grey = np.asarray(image), np.asarray(image.convert("L"))
    deep, planes = rgb.astype(np.uint16) * 257, np.moveaxis(rgb, 2, 0)
    opaque = np.asarray(image.convert("RGBA")).astype(np.uint16) * 257
    inks = np.moveaxis(np.asarray(image.convert("CMYK")), 2, 0)
    jpeg: dict[str, Any] = {"compression": "jpeg", "compressionargs": {"level": 95}}
    planar: dict[str, Any] = {"planarconfig": "separate", "compression": "zlib"}
    turned = np.asarray(image.transpose(TURNS[6]))
    return {
        "exact-lzw.tif": tiff(rgb, compression="lzw", predictor=True, rowsperstrip=8),
        "exact-packbits.tif": tiff(rgb, compression="packbits"),
        "exact-16-big-endian.tif": tiff(deep, byteorder=">", compression="zlib", predictor=True),
        "exact-12.tif": tiff(deep >> 4, bitspersample=12),
        "exact-planar.tif": tiff(planes, rowsperstrip=8, **planar),
        "exact-tiled.tif": tiff(rgb, tile=(32, 32), compression="lzw"),
        "exact-planar-tiled.tif": tiff(planes, tile=(32, 32), **planar),
        "exact-tiled-16-alpha.tif": tiff(opaque, tile=(16, 48), compression="lzw", predictor=True),
        "exact-bigtiff.tif": tiff(rgb, bigtiff=True, compression="zlib"),
        "exact-planar-cmyk.tif": tiff(inks, "separated", **planar),
        "exact-grey-alpha.tif": saved(image.convert("LA"), "TIFF"),
        "exact-grey-inverted.tif": tiff(255 - grey, "miniswhite"),
        "jpeg-strips.tif": tiff(rgb, rowsperstrip=16, **jpeg),
        "jpeg-tiled.tif": tiff(rgb, tile=(32, 32), **jpeg),
        "jpeg-turned.tif": tiff(turned, extratags=[(274, "H", 1, 6, True)], **jpeg),
        "jpeg-rgb.tif": saved(image, "TIFF", compression="jpeg", quality=95),
        "ycbcr.tif": saved(image.convert("YCbCr"), "TIFF", compression="tiff_lzw"),
        "ycbcr-422.tif": subsampled(),
        "palette.tif": saved(image.quantize(256, kmeans=2), "TIFF", compression="tiff_lzw"),
    }


def heics(image: Image.Image) -> dict[str, bytes]:
    def heic(picture: Image.Image = image, **options: object) -> bytes:
        return saved(picture, "HEIF", quality=85, **options)

    deep = io.BytesIO()
    samples = (np.asarray(image).astype(np.uint16) * 257).tobytes()
    pillow_heif.from_bytes("RGB;16", image.size, samples).save(deep, quality=85)
    forms = {
        "plain.heic": heic(),
        "tiles.heic": heic(tile_size=32 if image.width < 64 else 512),
        "lossless-in-stream.heic": saved(image, "HEIF", quality=-1).replace(b"colrn", b"freen"),
        "refused-444.heic": heic(chroma=444),
        "10-bit.heic": deep.getvalue(),
        "alpha.heic": heic(image.convert("RGBA")),
        "limited-709.heic": heic(matrix_coefficients=1, full_range_flag=0),
        "p3-by-code.heic": heic(
            in_space(image, "p3")[0].point(with_srgb_curve), color_primaries=12
        ),
        # Like an iPhone's, it describes its colours only inside the HEVC stream.
        "colours-in-stream.heic": heic().replace(b"colrnclx", b"freenclx"),
    }
    for orientation, turn in TURNS.items():
        forms[f"turned-{orientation}.heic"] = heic(image.transpose(turn), exif=exif(orientation))
    return forms


def dicom(
    image: Image.Image, syntax: str, colours: str, data: Pixels, bits: int = 8, **more: object
) -> bytes:
    """`data` is pixels, or a list of compressed frames."""
    file = pydicom.Dataset()
    file.file_meta = pydicom.dataset.FileMetaDataset()
    is_run_length = syntax == uid.RLELossless
    file.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian if is_run_length else syntax
    file.SOPClassUID, file.SOPInstanceUID = uid.OphthalmicPhotography8BitImageStorage, "2.25.1"
    file.Columns, file.Rows = image.size
    file.PhotometricInterpretation, file.PixelRepresentation = colours, 0
    file.SamplesPerPixel = 3 if colours[:3] in ("RGB", "YBR") else 1
    file.BitsAllocated, file.BitsStored, file.HighBit = (8 if bits == 8 else 16), bits, bits - 1
    file.PlanarConfiguration = 0
    if isinstance(data, list):
        file.PixelData = encapsulate(data, fragments_per_frame=2, has_bot=False)
        file.NumberOfFrames = len(data)
    else:
        file.PixelData = data.tobytes()
    file["PixelData"].VR = "OB" if bits == 8 or isinstance(data, list) else "OW"
    file.update(more)
    if is_run_length:
        file.compress(syntax, encoding_plugin="pydicom", generate_instance_uid=False)
    written = io.BytesIO()
    pydicom.dcmwrite(written, file, enforce_file_format=True)
    return written.getvalue()


def dicoms(image: Image.Image) -> dict[str, bytes]:
    def plain(colours: str, data: Pixels, bits: int = 8, **more: Pixels) -> bytes:
        return dicom(image, uid.ExplicitVRLittleEndian, colours, data, bits, **more)

    def coded(syntax: str, colours: str, stream: bytes, bits: int = 8) -> bytes:
        return dicom(image, syntax, colours, [bytes(stream)], bits)

    def lossless(pixels: Pixels, bits: int, predictor: int) -> Pixels:
        options = {"bitspersample": bits, "predictor": predictor, "outcolorspace": "rgb"}
        return imagecodecs.jpeg8_encode(pixels, lossless=True, **options)

    def jpeg_ls(pixels: Pixels, interleave: int, near: int = 0) -> Pixels:
        return charls.encode_array(pixels, near, interleave)

    rgb, grey = np.asarray(image), np.asarray(image.convert("L"))
    deep, planes = rgb.astype(np.uint16) * 257, np.ascontiguousarray(np.moveaxis(rgb, 2, 0))
    ybr, frames = np.asarray(image.convert("YCbCr")), np.stack([rgb, 0 * rgb])
    jpeg = saved(image, "JPEG", quality=95, subsampling=1)
    # RGB coded as it is, with no JFIF marker and with the components' usual numbers.
    unmarked = saved(
        Image.frombytes("YCbCr", image.size, image.tobytes()), "JPEG", quality=95, subsampling=0
    )
    unmarked = unmarked[:2] + unmarked[20:]
    indexed = image.quantize(256, kmeans=2)
    colours = np.resize(np.array(indexed.getpalette(), np.uint16) * 257, (256, 3))
    palette: dict[str, Any] = {}
    for name, channel in zip(["Red", "Green", "Blue"], colours.T, strict=True):
        palette[f"{name}PaletteColorLookupTableDescriptor"] = [256, 0, 16]
        palette[f"{name}PaletteColorLookupTableData"] = channel.tobytes()
    icon, anatomy, group = pydicom.Dataset(), pydicom.Dataset(), pydicom.Dataset()
    icon.update({"Rows": 2, "Columns": 2, "BitsAllocated": 8, "PixelData": bytes(4)})
    anatomy.FrameLaterality, group.FrameAnatomySequence = "L", [anatomy]
    adobe, icc = in_space(image, "adobe")
    implicit = dicom(image, uid.ImplicitVRLittleEndian, "RGB", rgb)
    baseline, two_jpegs = uid.JPEGBaseline8Bit, [jpeg, saved(image.rotate(180), "JPEG")]
    reversible = imagecodecs.jpeg2k_encode(rgb, codecformat="j2k", reversible=True)
    irreversible = imagecodecs.jpeg2k_encode(rgb, 48, codecformat="jp2", reversible=False)
    return {
        "exact-right.dcm": plain("RGB", rgb, ImageLaterality="R", IconImageSequence=[icon]),
        "exact-planar-left.dcm": plain("RGB", planes, PlanarConfiguration=1, Laterality="L"),
        "exact-implicit.dcm": implicit,
        "exact-bare.dcm": implicit[implicit.index(b"\x08\0\x16\0") :],
        "exact-16-big-endian.dcm": dicom(
            image, uid.ExplicitVRBigEndian, "RGB", (deep >> 4).astype(">u2"), 12
        ),
        "exact-deflated-contradictory.dcm": dicom(
            image,
            uid.DeflatedExplicitVRLittleEndian,
            "RGB",
            rgb,
            Laterality="L",
            ImageLaterality="R",
        ),
        "exact-frames-left.dcm": plain(
            "RGB", frames, NumberOfFrames=2, SharedFunctionalGroupsSequence=[group]
        ),
        "exact-grey-inverted.dcm": plain("MONOCHROME1", 255 - grey),
        "grey-windowed.dcm": plain(
            "MONOCHROME2",
            grey.astype(np.int16) * 4 - 500,
            16,
            PixelRepresentation=1,
            WindowCenter=12,
            WindowWidth=1024,
        ),
        "ybr.dcm": plain("YBR_FULL", ybr, ImageLaterality="B"),
        "ybr-422.dcm": plain("YBR_FULL_422", paired(image)),
        "palette.dcm": plain("PALETTE COLOR", np.asarray(indexed), **palette),
        "adobe.dcm": plain("RGB", np.asarray(adobe), ICCProfile=icc),
        "exact-rle-frames.dcm": dicom(image, uid.RLELossless, "RGB", frames, NumberOfFrames=2),
        "exact-rle-16.dcm": dicom(image, uid.RLELossless, "RGB", deep >> 4, 12),
        "rle-ybr.dcm": dicom(image, uid.RLELossless, "YBR_FULL", ybr),
        "jpeg-frames.dcm": dicom(image, baseline, "YBR_FULL_422", two_jpegs),
        "jpeg-labelled-rgb.dcm": coded(baseline, "RGB", jpeg),
        "jpeg-unmarked-rgb.dcm": coded(baseline, "RGB", unmarked),
        "exact-jpeg-lossless.dcm": coded(uid.JPEGLosslessSV1, "RGB", lossless(rgb, 8, 1)),
        "exact-jpeg-predictor-6.dcm": coded(uid.JPEGLossless, "RGB", lossless(rgb, 8, 6)),
        "exact-jpeg-lossless-12.dcm": coded(
            uid.JPEGLosslessSV1, "RGB", lossless(deep >> 4, 12, 1), 12
        ),
        "exact-jpeg-2000.dcm": coded(uid.JPEG2000Lossless, "YBR_RCT", reversible),
        "jpeg-2000-lossy.dcm": coded(uid.JPEG2000, "YBR_ICT", irreversible),
        "exact-jpeg-ls-planes.dcm": coded(uid.JPEGLSLossless, "RGB", jpeg_ls(planes, 0)),
        "exact-jpeg-ls-lines.dcm": coded(uid.JPEGLSLossless, "RGB", jpeg_ls(rgb, 1)),
        "exact-jpeg-ls-samples.dcm": coded(uid.JPEGLSLossless, "RGB", jpeg_ls(rgb, 2)),
        "exact-jpeg-ls-12.dcm": coded(uid.JPEGLSLossless, "RGB", jpeg_ls(deep >> 4, 2), 12),
        "jpeg-ls-near.dcm": coded(uid.JPEGLSNearLossless, "RGB", jpeg_ls(rgb, 2, 2)),
    }


def write_workbooks(folder: Path) -> None:
    book = openpyxl.Workbook()
    book.active.title, book.active["A1"] = "Notes", "Read me first"
    right = book.create_sheet("Right")
    for row in [
        ["Morning clinic; room 2"],
        [],
        [None, "ID", "CCT (µm)", "Seen", "Note"],
        [None, "007", 540.5, datetime.date(2024, 2, 1), 'said "sore", 3 days'],
        [],
        [None, 8, None, True, "真菌"],
    ]:
        right.append(row)
    book.save(folder / "one-table.xlsx")
    book.copy_worksheet(right).title = "Left"
    book.save(folder / "two-tables.xlsx")


def main(folder: Path, photo: str | None = None) -> None:
    pillow_heif.register_heif_opener()
    image = Image.open(photo).convert("RGB") if photo else drawn_eye()
    # Pairs of pixels share their chroma in some forms.
    image = image.crop((0, 0, image.width // 2 * 2, image.height))
    forms = common(image) | tiffs(image) | heics(image) | dicoms(image)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (forms | {"original.png": saved(image, "PNG")}).items():
        (folder / name).write_bytes(content)
    if not photo:
        write_workbooks(folder.parent / "tables")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
