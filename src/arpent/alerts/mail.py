"""Sends an e-mail through the SMTP server of the settings."""

import re
import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from arpent.alerts.models import Undelivered
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.settings import Settings
from arpent.core.text import one_line
from arpent.core.urls import is_loopback
from arpent.http.transport import tls_context

_ADDRESS = re.compile(r"[A-Za-z0-9.!#$%&'*+/=?^_`{|}~-]{1,64}@[A-Za-z0-9][A-Za-z0-9.-]{0,250}")
_PORTS = {"smtp": 587, "smtps": 465}
_SECONDS = 30


class MailServer(NamedTuple):
    host: str
    port: int
    starts_encrypted: bool
    user: str
    password: str
    sender: str


def is_mail_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def mail_server(settings: Settings) -> MailServer:
    """Reads the settings. A fault never quotes them, since they hold a password."""
    if not settings.smtp_url:
        raise InputError(
            Message("No mail server is set up. Its operator must set ARPENT_SMTP_URL and ARPENT_MAIL_FROM.")
        )
    try:
        url = urlsplit(settings.smtp_url.strip())
        port = url.port or _PORTS[url.scheme]
        if not url.hostname or url.scheme not in _PORTS or url.path.strip("/") or url.query or url.fragment:
            raise ValueError
    except (ValueError, KeyError):
        raise InputError(
            Message("ARPENT_SMTP_URL must look like smtp://user:password@host:587, or start with smtps://.")
        ) from None
    sender = one_line(settings.mail_from or "")
    if not is_mail_address(parseaddr(sender)[1]):
        raise InputError(Message("ARPENT_MAIL_FROM must be the e-mail address from which alerts are sent."))
    login = unquote(url.username or ""), unquote(url.password or "")
    return MailServer(url.hostname, port, url.scheme == "smtps", *login, sender)


def send_mail(server: MailServer, to: str, subject: str, text: str) -> None:
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"], mail["Date"] = server.sender, to, one_line(subject), formatdate()
    mail["Message-ID"] = make_msgid(domain=parseaddr(server.sender)[1].partition("@")[2])
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content(text, cte="quoted-printable")
    context, place = tls_context(), (server.host, server.port, "localhost")
    try:
        if server.starts_encrypted:
            connection: smtplib.SMTP = smtplib.SMTP_SSL(*place, timeout=_SECONDS, context=context)
        else:
            connection = smtplib.SMTP(*place, timeout=_SECONDS)
        with connection:
            _open_session(connection, server, context)
            connection.send_message(mail)
    except (OSError, UnicodeError) as error:  # the errors of SMTP are among them
        cause = one_line(getattr(error, "strerror", None) or str(error))[:200]
        raise Undelivered(
            Message("The mail server {host} did not take it: {cause}", host=server.host, cause=cause)
        ) from None


def _open_session(connection: smtplib.SMTP, server: MailServer, context: ssl.SSLContext) -> None:
    connection.ehlo()
    # A relay on this machine often has a certificate of its own making, and needs no login.
    wants_tls = not server.starts_encrypted and (server.user or not is_loopback(server.host))
    if wants_tls and connection.has_extn("starttls"):
        connection.starttls(context=context)
    elif wants_tls and server.user:
        fault = Message("The mail server {host} offers no encryption, so the password was not sent.", host=server.host)
        raise Undelivered(fault)
    if server.user:
        connection.login(server.user, server.password)
