"""How much the tower may do by itself."""

from enum import StrEnum


class Mode(StrEnum):
    OFF = "off"
    ASK = "ask"
    ON = "on"
    YOLO = "yolo"


class Hold(StrEnum):
    PAUSED = "paused"
    STOPPED = "stopped"
