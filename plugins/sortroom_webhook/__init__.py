"""Tells a web address about each placed document. Off until `settings.webhook.url` is set."""

import hashlib
import hmac
import json
import time
from collections.abc import Iterable, Mapping
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from pydantic import Field, model_validator

from sortroom import Action, Section, SortroomError, hookimpl

TIMEOUT_SECONDS = 10


class WebhookSettings(Section):
    url: str | None = Field(None, pattern=r"^https?://\S+$")
    secret: str = Field("", repr=False)
    proxy: str | None = Field(None, pattern=r"^https?://\S+$", repr=False)

    @model_validator(mode="after")
    def _is_signed(self) -> Self:
        if self.url and not self.secret:
            raise ValueError("add a `secret`, with which the receiver checks the signature")
        return self


class Webhook(Action):
    name = "webhook"
    Settings = WebhookSettings
    settings: WebhookSettings

    @property
    def wanted(self) -> bool:
        return self.settings.url is not None

    def act(self, document: Mapping[str, Any]) -> None:
        body = json.dumps({key: value for key, value in document.items() if key != "text"}).encode()
        sent = str(int(time.time()))
        signature = hmac.new(self.settings.secret.encode(), f"{sent}.".encode() + body, hashlib.sha256)
        headers = {
            "Content-Type": "application/json",
            "Sortroom-Delivery": f"{document['id']}-{len(document['history'])}",
            "Sortroom-Timestamp": sent,
            "Sortroom-Signature": f"sha256={signature.hexdigest()}",
        }
        status = _post(str(self.settings.url), body, headers, self.settings.proxy)
        if not 200 <= status < 300:
            raise SortroomError(f"the receiver answered {status}")


def _post(url: str, body: bytes, headers: dict[str, str], proxy: str | None) -> int:
    """The document goes only where the settings say: by no redirect, and no proxy from the environment."""
    import ssl

    import urllib3  # it reads no .netrc, and trusts the system's certificates

    headers = headers | urllib3.make_headers(basic_auth=_login(url))
    try:
        if proxy:
            login = urllib3.make_headers(proxy_basic_auth=_login(proxy))
            route: urllib3.PoolManager = urllib3.ProxyManager(_without_login(proxy), proxy_headers=login)
        else:
            route = urllib3.PoolManager()
        with (
            route,
            route.request(
                "POST",
                _without_login(url),
                body=body,
                headers=headers,
                timeout=TIMEOUT_SECONDS,
                retries=False,
                redirect=False,
                preload_content=False,
            ) as reply,
        ):
            return reply.status
    except urllib3.exceptions.HTTPError as error:  # its text would put the address's token in the log
        if error.args and isinstance(refusal := error.args[0], ssl.SSLCertVerificationError):
            raise SortroomError(
                f"the receiver's certificate was refused ({refusal.verify_message}). Check the host name "
                "in `url`, and that the system's certificates include its authority"
            ) from None
        raise SortroomError(f"the receiver could not be reached ({type(error).__name__})") from None


def _login(url: str) -> str | None:
    parts = urlsplit(url)
    return unquote(f"{parts.username}:{parts.password or ''}") if parts.username else None


def _without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


@hookimpl
def sortroom_actions() -> Iterable[type[Action]]:
    return [Webhook]
