"""The conversation with weft: a line of JSON each way. While it serves a request, the worker may ask questions."""

from __future__ import annotations

import json
import os
import threading
from typing import Any, BinaryIO


class SQLMeshError(Exception):
    """Something that weft refused, or that the engine did."""


class Channel:
    requests: BinaryIO
    replies: BinaryIO
    turn = threading.Lock()  # a model may query from several threads

    def receive(self) -> Any:
        line = self.requests.readline()
        if not line:
            os._exit(0)  # weft is gone, and the project's threads must not keep the worker alive
        return json.loads(line)

    def send(self, **message: Any) -> None:
        self.replies.write(json.dumps(message).encode() + b"\n")
        self.replies.flush()

    def ask(self, question: str, **details: Any) -> Any:
        with self.turn:
            self.send(ask=question, **details)
            answer = self.receive()
        if answer.get("error"):
            raise SQLMeshError(answer["error"])
        return answer.get("value")


weft = Channel()
