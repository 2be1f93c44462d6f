"""The workspace's Ed25519 key, and publishers' public keys."""

from hashlib import sha256
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from graphsvc.errors import InputError
from graphsvc.system.files import read_bytes, read_text, write_file, write_if_changed
from graphsvc.system.workspace import Workspace

KEY_FILE = "keys/signing-key.pem"  # In a workspace.
_PEM = serialization.Encoding.PEM


def signing_key(workspace: Workspace) -> Ed25519PrivateKey:
    """Made on first use, with the public half beside it for the publisher to hand out."""
    key = stored_key(workspace) or _created(workspace)
    public = workspace.root / "keys" / "public-key.pem"
    pem = key.public_key().public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    write_if_changed(public, pem)
    return key


def stored_key(workspace: Workspace) -> Ed25519PrivateKey | None:
    private = workspace.root / KEY_FILE
    if not private.exists():
        return None
    try:
        key = serialization.load_pem_private_key(read_bytes(private), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise InputError(f"{private}: not an unencrypted Ed25519 key. Restore it, or delete it to get a new one.")
    return key


def read_public_key(path: Path) -> Ed25519PublicKey:
    try:
        key = serialization.load_pem_public_key(read_text(path).encode())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError(f"{path}: not an Ed25519 public key in PEM form. Ask the publisher for public-key.pem.")
    return key


def fingerprint(key: Ed25519PublicKey) -> str:
    return f"SHA256:{sha256(key.public_bytes_raw()).hexdigest()}"


def _created(workspace: Workspace) -> Ed25519PrivateKey:
    with workspace.lock("signing-key"):
        if (key := stored_key(workspace)) is None:
            key = Ed25519PrivateKey.generate()
            pem = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
            write_file(workspace.root / KEY_FILE, pem, mode=0o600)
        return key
