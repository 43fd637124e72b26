"""A real llama.cpp server on loopback.

GRAPHMEM_LLAMA_SERVER names the program if `llama-server` is not on PATH. GRAPHMEM_GGUF names a model
file; without it a small one is downloaded and built into .real/ once.
"""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import httpx2
import pytest

CONTEXT_TOKENS = 8192
STARTUP_SECONDS = 180
BUILT_MODEL = Path(__file__).parents[2] / ".real" / "smollm2-135m-instruct.gguf"


@pytest.fixture(scope="session")
def llama_url(tmp_path_factory):
    """The server's address, without /v1. It answers to any model name and needs no key."""
    program, model, port = find_server(), find_model(), free_port()
    url = f"http://127.0.0.1:{port}"
    log = tmp_path_factory.mktemp("llama") / "server.log"
    command = [program, "--model", model, "--host", "127.0.0.1", "--port", str(port)]
    command += ["--ctx-size", str(CONTEXT_TOKENS), "--parallel", "1", "--temp", "0"]
    # llama.cpp's threads spin on each other, so on a busy machine one is far faster than several.
    command += ["--threads", os.environ.get("LLAMA_ARG_THREADS", "1")]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            wait_until_ready(server, url, log)
            yield url
        finally:
            server.kill()


def find_server():
    named = os.environ.get("GRAPHMEM_LLAMA_SERVER")
    program = shutil.which(named or "llama-server")
    if named and not program:
        pytest.fail(f"GRAPHMEM_LLAMA_SERVER is not a program: {named}")
    if not program:
        pytest.skip("no llama.cpp server: put llama-server on PATH or set GRAPHMEM_LLAMA_SERVER")
    return program


def find_model():
    if named := os.environ.get("GRAPHMEM_GGUF"):
        return named
    if not BUILT_MODEL.exists():
        reason = "no model: set GRAPHMEM_GGUF, or install gguf, huggingface-hub and safetensors to build one"
        pytest.importorskip("tests.real.small_model", reason=reason).build(BUILT_MODEL)
    return BUILT_MODEL


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_ready(server, url, log):
    deadline = time.monotonic() + STARTUP_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            if httpx2.get(f"{url}/health", trust_env=False).is_success:
                return
        except httpx2.TransportError:
            pass
        time.sleep(0.2)
    pytest.fail(f"llama-server did not start:\n{log.read_text(errors='replace')[-2000:]}")
