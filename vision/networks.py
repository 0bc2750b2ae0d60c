"""Run the shipped ONNX networks through OpenCV."""

import threading
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from rummyscan.vision.arrays import Array

# A network holds the buffers of its current call, so threads take turns.
_TURN = threading.Lock()


@cache
def _load(name: str) -> cv2.dnn.Net:
    weights = (files("rummyscan.vision") / "weights" / f"{name}.onnx").read_bytes()
    return cv2.dnn.readNetFromONNX(np.frombuffer(weights, np.uint8))


def infer(name: str, batch: Array) -> Array:
    with _TURN:
        network = _load(name)
        network.setInput(np.ascontiguousarray(batch, np.float32))
        return np.array(network.forward())


def log_softmax(logits: Array) -> Array:
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True))


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
