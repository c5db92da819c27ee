"""From pictures to the bytes of a file."""

from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from PIL import Image

SECONDS_PER_PICTURE = 0.25
SECONDS_AT_THE_END = 2.0
FRAMES_PER_SECOND = 24
# FFmpeg's number for the colours of HD video, which a player assumes at this size.
BT709 = 1


def gif(pictures: Sequence[Image.Image]) -> bytes:
    """One palette for all pictures, so that nothing flickers and only what changes is stored."""
    first, *others = _quantised(pictures)
    file, milliseconds = BytesIO(), [1000 * seconds for seconds in _seconds(pictures)]
    first.save(file, "gif", save_all=True, append_images=others, duration=milliseconds, loop=0)
    return file.getvalue()


def _quantised(pictures: Sequence[Image.Image]) -> list[Image.Image]:
    samples = [*pictures[:: 1 + len(pictures) // 5], pictures[-1]]
    width, height = pictures[0].width // 2, pictures[0].height // 2
    strip = Image.new("RGB", (width, height * len(samples)))
    for place, sample in enumerate(samples):
        strip.paste(sample.resize((width, height), Image.Resampling.NEAREST), (0, place * height))
    # The commonest colours keep the shading smooth. The most distinct ones keep a small mark's colour true.
    common = strip.quantize(160, Image.Quantize.MEDIANCUT).getpalette() or []
    distinct = strip.quantize(95, Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette(common + distinct)
    return [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]


def mp4(pictures: Sequence[Image.Image]) -> bytes:
    """H.264 in yuv420p at a steady frame rate, which PowerPoint, Keynote and browsers play."""
    # Putting the index first, so that the file plays as it downloads, needs a real file.
    with TemporaryDirectory() as folder:
        path = Path(folder) / "movie.mp4"
        with av.open(str(path), "w", options={"movflags": "+faststart"}) as file:
            stream = file.add_stream("libx264", FRAMES_PER_SECOND, {"preset": "superfast", "crf": "20"})
            codec = stream.codec_context
            (codec.width, codec.height), codec.pix_fmt = pictures[0].size, "yuv420p"
            codec.colorspace = codec.color_primaries = codec.color_trc = BT709
            written = 0
            for picture, seconds in zip(pictures, _seconds(pictures), strict=True):
                frame = av.VideoFrame.from_image(picture).reformat(format="yuv420p", dst_colorspace="ITU709")
                for _ in range(round(seconds * FRAMES_PER_SECOND)):
                    frame.pts, written = written, written + 1
                    file.mux(stream.encode(frame))
            file.mux(stream.encode())
        return path.read_bytes()


def _seconds(pictures: Sequence[Image.Image]) -> list[float]:
    return [*[SECONDS_PER_PICTURE] * (len(pictures) - 1), SECONDS_AT_THE_END]


ENCODERS: dict[str, Callable[[Sequence[Image.Image]], bytes]] = {"gif": gif, "mp4": mp4}
