"""Draw the palette's icons as the PNG pictures that FMUs carry. Exporting must not need Qt."""

from PyQt6.QtGui import QImage, QPainter
from PyQt6.QtSvg import QSvgRenderer

from fuzzy_block.common.resources import resource_folder
from fuzzy_block.export.rendering import TEMPLATES

ICONS = {"clusters": "fuzzy_clustering_palette.svg", "rules": "fuzzy_model_palette.svg"}


def main() -> None:
    for kind, icon in ICONS.items():
        image = QImage(128, 128, QImage.Format.Format_ARGB32)
        image.fill(0)
        with QPainter(image) as painter:
            QSvgRenderer(str(resource_folder("palette_icons") / icon)).render(painter)
        image.save(str(TEMPLATES / f"{kind}.png"))


if __name__ == "__main__":
    main()
