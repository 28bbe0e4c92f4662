"""Tells a web address about each placed document. Off until `settings.webhook.url` is set."""

import hashlib
import hmac
import json
import time
from collections.abc import Iterable, Mapping
from typing import Any, Self

from pydantic import Field, model_validator

from sortroom import Action, Section, SortroomError, hookimpl

TIMEOUT_SECONDS = 10


class WebhookSettings(Section):
    url: str | None = Field(None, pattern=r"^https?://\S+$")
    secret: str = Field("", repr=False)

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
        import requests

        body = json.dumps({key: value for key, value in document.items() if key != "text"}).encode()
        sent = str(int(time.time()))
        signature = hmac.new(self.settings.secret.encode(), f"{sent}.".encode() + body, hashlib.sha256)
        headers = {
            "Content-Type": "application/json",
            "Sortroom-Delivery": f"{document['id']}-{len(document['history'])}",
            "Sortroom-Timestamp": sent,
            "Sortroom-Signature": f"sha256={signature.hexdigest()}",
        }
        try:  # a redirect is not followed: the document goes only where the user said
            reply = requests.post(
                str(self.settings.url), body, headers=headers, timeout=TIMEOUT_SECONDS, allow_redirects=False
            )
        except requests.RequestException as error:  # its text would put the address's token in the log
            raise SortroomError(f"the receiver could not be reached ({type(error).__name__})") from None
        if not 200 <= reply.status_code < 300:
            raise SortroomError(f"the receiver answered {reply.status_code}")


@hookimpl
def sortroom_actions() -> Iterable[type[Action]]:
    return [Webhook]
