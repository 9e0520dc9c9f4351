"""Draws single cells of invented Minesweeper skins, for the glyph network."""

import io
from functools import cache
from pathlib import Path
from random import choice, choices, randint, random, uniform

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

import fonts
import shapes
from shapes import Colour, any_colour, any_icon

# The order of the network's outputs. src/classifier/glyph.rs has the same list.
CLASSES = [*"012345678", "question", "flag", "mine", "cross", "blank", "other"]
SHARES = [3, 9, 8, 8, 7, 6, 6, 5, 6, 4, 13, 7, 3, 13, 5]
SIDE = 24
# Cells are drawn at this size and then scaled down, as a screenshot may be.
CANVAS = 48
BOX, BILINEAR = Image.Resampling.BOX, Image.Resampling.BILINEAR


def shaded(colour: Colour, by: float) -> Colour:
    red, green, blue = (min(255, max(0, int(channel + by))) for channel in colour)
    return (red, green, blue)


def contrasting(ground: Colour) -> Colour:
    """An ink that shows on `ground`. One in eight is dimmed, as finished numbers are."""
    while True:
        ink = any_colour()
        apart = max(abs(a - b) for a, b in zip(ink, ground, strict=True))
        if apart >= 60:
            share = uniform(16, 45) / apart if random() < 0.12 else 1
            red, green, blue = (int(b + (a - b) * share) for a, b in zip(ink, ground, strict=True))
            return (red, green, blue)


def tile(ground: Colour) -> Image.Image:
    """A tile with lines, a bevel or a gap around it, a little out of place."""
    around = choice([any_colour(), shaded(ground, uniform(-90, 90))])
    picture = Image.new("RGB", (CANVAS, CANVAS), ground)
    pen, style = ImageDraw.Draw(picture), random()
    x, y, gap = randint(-3, 3), randint(-3, 3), choice([0, 1, 1, 2, 3, randint(1, 9)])
    left, top, right, bottom = x + gap, y + gap, x + CANVAS - 1 - gap, y + CANVAS - 1 - gap
    if style < 0.85:
        pen.rectangle((0, 0, CANVAS, CANVAS), around)
        pen.rounded_rectangle((left, top, right, bottom), choice([0, 0, randint(2, 18)]), ground)
    if style < 0.35:
        depth, sign = randint(2, 8), choice([1, 1, 1, -1])
        light, dark = (
            shaded(ground, sign * uniform(20, 90)),
            shaded(ground, -sign * uniform(20, 90)),
        )
        pen.polygon([(left, top), (right, top), (left, bottom)], light)
        pen.polygon([(right, bottom), (right, top), (left, bottom)], dark)
        pen.rectangle((left + depth, top + depth, right - depth, bottom - depth), ground)
    elif style < 0.45:
        pen.rectangle((left, top, right, bottom), outline=any_colour(), width=randint(1, 4))
    if random() < 0.3:
        # A gradient, a gloss or a texture is a coarse random picture, enlarged.
        size = (choice([1, 2, 2, 3, 6, 24]), choice([2, 2, 3, 6, 24]))
        noise = np.random.uniform(-1, 1, (size[1], size[0])).astype(np.float32)
        sheen = np.asarray(Image.fromarray(noise).resize(picture.size, BILINEAR))
        lit = np.asarray(picture) + sheen[..., None] * uniform(4, 45 if max(size) < 6 else 18)
        picture = Image.fromarray(lit.clip(0, 255).astype(np.uint8))
    return picture


@cache
def typeset(character: str, path: Path, size: int, weight: int) -> Image.Image:
    """Small sizes are drawn in whole pixels, which makes a pixel font of any font."""
    ink = fonts.lettering(character, fonts.font(path, size), smooth=size > 14)
    if size <= 14:
        ink = ink.resize((ink.width * 4, ink.height * 4), Image.Resampling.NEAREST)
    if weight:
        ink = ink.crop((-2, -2, ink.width + 2, ink.height + 2))
        ink = ink.filter(ImageFilter.MaxFilter(2 * weight + 1))
    return ink


def written(character: str) -> Image.Image:
    style = random()
    if character.isdigit() and style < 0.22:
        ink = shapes.block_digit(character, uniform(0.1, 0.24))
        return ink.resize((randint(26, 52), 48))
    family = choice(fonts.COMMON if random() < 0.5 else fonts.RARE)
    if character.isdigit() and style < 0.25:
        family = fonts.SEGMENTS
    size = choice([40, 40, 40, 40, 9, 11, 13])
    return typeset(
        character, choice(fonts.files(family)), size, choice([0, 0, 0, 0, 1, 2]) * (size > 14)
    )


def drawing(name: str, ink: Colour) -> Image.Image:
    """What a cell of this class shows, as plain ink (L) or in its own colours (RGBA)."""
    style, dark = random(), choice([ink, (0, 0, 0), (30, 30, 30)])
    if name in ("1", "flag", "mine", "other") and random() < 0.04:
        # Games use a plain dot for each of these, so the network must leave it to the rules.
        return shapes.dot()
    if name in shapes.PIPS and style < 0.04:
        return shapes.pips(name)
    if name == "flag":
        if style < 0.1:
            return written(choice("FFFP!"))
        return shapes.flag(dark) if style < 0.68 else any_icon(name)
    if name == "mine":
        if style < 0.08:
            return written(choice("**M"))
        return shapes.mine(dark) if style < 0.65 else any_icon(name)
    if name == "cross":
        if style < 0.55:
            return shapes.crossed(choice([shapes.mine, shapes.mine, shapes.flag])(dark))
        return written(choice("Xx")) if style < 0.75 else any_icon(name)
    if name == "question":
        return written("?") if style < 0.85 else any_icon(name)
    if name == "other":
        if style < 0.4:
            return written(choice("ACDEHKLNRUVWYacdehkmnruvwy#%&+=<>~9"))
        return shapes.pointer() if style < 0.55 else any_icon(name)
    return written(name)


def draw(name: str) -> NDArray[np.uint8]:
    """A cell of the class `name`, as rows of RGB pixels."""
    ground = any_colour()
    picture, colour = tile(ground), contrasting(ground)
    native = choice([randint(11, 18), randint(16, 32), randint(24, CANVAS)])
    if name != "blank":
        art = drawing(name, colour)
        height = uniform(max(0.36, 6.5 / native), 0.92) * CANVAS
        if name == "other" and random() < 0.12:
            # Terminals mark covered cells with a speck or a dash.
            art, height = Image.new("L", (choice([2, 2, 2, 8]), 2), 255), uniform(4, 11)
        width = art.width / art.height * height * choice([1, 1, uniform(0.7, 1.45)])
        fit = min(1, 0.9 * CANVAS / width)
        art = art.resize((max(2, int(width * fit)), max(2, int(height * fit))), BILINEAR)
        x, y = (int((CANVAS - side) / 2 + np.random.normal(0, 2.2)) for side in art.size)
        if art.mode == "RGBA":
            bare = np.asarray(picture, dtype=np.int16)
            picture.paste(art, (x, y), art)
            shown = (np.abs(np.asarray(picture) - bare).max(axis=2) > 40).sum()
            if shown < 0.6 * (np.asarray(art)[..., 3] > 200).sum():
                # Too much of it has the colour of the ground.
                return draw(name)
        else:
            if random() < 0.15:
                shadow = choice([(0, 0, 0), (255, 255, 255), shaded(ground, -50)])
                for dx, dy in choice([[(2, 2)], [(1, 1)], [(1, 1), (-1, 1), (1, -1), (-1, -1)]]):
                    picture.paste(shadow, (x + dx, y + dy), art)
            picture.paste(colour, (x, y), art)
    if random() < 0.15:
        picture = picture.filter(ImageFilter.GaussianBlur(uniform(0.5, 1.6)))
    filters = [BOX, BOX, BILINEAR, Image.Resampling.LANCZOS, Image.Resampling.NEAREST]
    picture = picture.resize((native, native), choice(filters))
    if random() < 0.2:
        packed = io.BytesIO()
        picture.save(packed, "JPEG", quality=randint(45, 92))
        picture = Image.open(packed)
    # Magnifying first makes the box filter weigh pixels by area, as the program's resampler does.
    picture = picture.resize((SIDE * 4, SIDE * 4), Image.Resampling.NEAREST).reduce(4)
    return np.asarray(picture)


def examples(count: int) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    labels = np.array(choices(range(len(CLASSES)), SHARES, k=count), dtype=np.int64)
    return np.stack([draw(CLASSES[label]) for label in labels]), labels
