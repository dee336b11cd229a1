"""`phone`: a random ntfy topic for alerts, and a test of the way there and back."""

import secrets
from argparse import Namespace
from contextlib import closing
from queue import Empty, SimpleQueue

from tower_tui.cli.dashboard import language_of
from tower_tui.engine.alerts.delivery import Delivery
from tower_tui.engine.alerts.listener import Listener
from tower_tui.engine.alerts.receiver import Receiver
from tower_tui.engine.alerts.texts import Alert, Button
from tower_tui.engine.settings import Settings
from tower_tui.engine.settings_forms import URL
from tower_tui.errors import TowerError
from tower_tui.wording import Language
from tower_tui.wording.messages import away as words

SECONDS_TO_PRESS = 120
_PUBLIC_SERVER = "https://ntfy.sh"
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # it is typed on a phone, so none looks like another


def phone(arguments: Namespace) -> int:
    settings = Settings(**arguments.flags)
    language = language_of(settings)
    if settings.webhook:
        _test(Receiver(settings.webhook, "ntfy"), language)
        return 0
    try:
        server = str(URL.read(arguments.server or _PUBLIC_SERVER)).rstrip("/")
    except ValueError as error:
        arguments.usage_error(f"--server {error}")
    topic = "tower-" + "".join(secrets.choice(_LETTERS) for _ in range(20))
    url = f"{server}/{topic}"
    body_format = "" if Receiver(url).is_ntfy else " --webhook-format ntfy"
    print(language.say(words.NEW_TOPIC, topic=topic, server=server, url=url, format=body_format))
    return 0


def _test(receiver: Receiver, language: Language) -> None:
    if not receiver.takes_answers:
        raise TowerError(language.say(words.ANSWERS_NEED_NTFY))
    token, name = secrets.token_hex(16), secrets.token_hex(8)
    button = Button(language.say(words.TEST_BUTTON), token)
    alert = Alert("test", "", language.say(words.TEST_MESSAGE), buttons=(button,), name=name)
    troubles: SimpleQueue[str | None] = SimpleQueue()  # None is the press
    with closing(Delivery(troubles.put, is_ntfy=True)) as delivery:
        delivery.send(receiver.post(alert, "tower-tui"))
    if troubles.empty():
        print(language.say(words.TEST_SENT, seconds=SECONDS_TO_PRESS), flush=True)
        Listener(receiver, lambda text: troubles.put(None) if text == token else None, troubles.put)
    if trouble := _first(troubles):
        raise TowerError(language.explain(trouble))
    print(language.say(words.TEST_PASSED))


def _first(troubles: SimpleQueue[str | None]) -> str | None:
    for _ in range(SECONDS_TO_PRESS):
        try:
            return troubles.get(timeout=1)  # on Windows, Ctrl+C cannot end a long wait
        except Empty:
            continue
    return words.TEST_UNANSWERED()
