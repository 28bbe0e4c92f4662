"""Redis, PostgreSQL, Dovecot and nginx of the tests' own, on loopback."""

import grp
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.office import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def lacking(what):
    """Skips the test, except in CI, which must run everything."""
    (pytest.fail if os.environ.get("SORTROOM_TEST_ALL") else pytest.skip)(what)


def program(name, *folders):
    found = shutil.which(name) or shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not found:
        lacking(f"{name} is not installed")
    return found


def certificate(path, host="IP:127.0.0.1"):
    """Makes one that is its own authority, with the key beside it."""
    command = [
        program("openssl"),
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        f"/CN={path.stem}",
    ]
    command += ["-addext", f"subjectAltName={host}", "-out", path, "-keyout", path.with_suffix(".key")]
    subprocess.run(command, check=True, capture_output=True)
    return path


@contextmanager
def redis(port, certificate=None):
    command = [program("redis-server"), "--bind", "127.0.0.1", "--save", ""]
    if certificate:
        command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
        command += ["--tls-cert-file", certificate, "--tls-key-file", certificate.with_suffix(".key")]
    else:
        command += ["--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: listens(port))
            yield f"{'rediss' if certificate else 'redis'}://127.0.0.1:{port}/0"
        finally:
            server.kill()


@contextmanager
def postgresql():
    """Yields a URL without a database name."""
    tools = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(tool, *arguments):
            command = [tools / tool, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "sortroom", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        run("pg_ctl", "-w", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F", "start")
        try:
            yield f"postgresql://sortroom@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/run
log_path = {folder}/log
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{folder}/imap.pem
ssl_key = <{folder}/imap.key
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
mail_location = maildir:{folder}/mail/%u
mail_fsync = never
mailbox_idle_check_interval = 1s
first_valid_uid = 1
first_valid_gid = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


class Dovecot:
    """Any user may sign in, with the one password, which also serves as a token."""

    password = "sécret-4711"

    def __init__(self, folder):
        self.folder, self.port, self.plain_port = folder, free_port(), free_port()
        self.certificate = certificate(folder / "imap.pem")
        owner = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
        names = {"user": owner.pw_name, "group": grp.getgrgid(owner.pw_gid).gr_name}
        (folder / "conf").write_text(DOVECOT.format(password=self.password, **vars(self), **names))
        shutil.chown(folder, owner.pw_name)

    def start(self):
        self._process = subprocess.Popen([program("dovecot", "/usr/sbin"), "-F", "-c", self.folder / "conf"])
        eventually(lambda: listens(self.port))

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def admin(self, *arguments):
        subprocess.run(
            [program("doveadm"), "-c", self.folder / "conf", *arguments], check=True, capture_output=True
        )


@contextmanager
def dovecot():
    with tempfile.TemporaryDirectory() as folder:
        server = Dovecot(Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def nginx(folder, server):
    """With one `server` block."""
    temporary = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {temporary} {server} }}"
    )
    command = [program("nginx", "/usr/sbin"), "-e", "stderr", "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: (folder / "pid").exists())
            yield
        finally:
            process.kill()
