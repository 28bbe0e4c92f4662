"""A worker process: it loads the plugins, then does one task after another."""

import sys
from multiprocessing.connection import Connection

from sortroom import memory, posix
from sortroom.errors import SortroomError, Unavailable
from sortroom.work.loading import describe
from sortroom.work.toolkit import Toolkit


def serve(channel: Connection) -> None:
    config, skip, background = channel.recv()
    if background:
        posix.lower_priority()
    memory.expect = lambda size: channel.send(("memory", size))
    toolkit = None
    while True:
        task, arguments = channel.recv()
        try:
            toolkit = toolkit or Toolkit(config, skip, lambda step: channel.send(("step", step)))
            channel.send(("result", task(toolkit, *arguments)))
        except SortroomError as error:  # a plugin's own subclass could not be unpickled by the daemon
            kind = next(c for c in type(error).__mro__ if c.__module__ == SortroomError.__module__)
            channel.send(("error", kind(str(error))))
        except OSError as error:
            channel.send(
                (
                    "error",
                    Unavailable(f"{error.filename}: {error.strerror}" if error.filename else str(error)),
                )
            )
        except Exception as error:
            channel.send(("error", SortroomError(describe(error))))


if __name__ == "__main__":
    try:
        serve(Connection(int(sys.argv[1])))
    except EOFError, ConnectionError:
        sys.exit()
