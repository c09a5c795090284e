import subprocess
import sys

import pytest

from pbmserv.errors import PbmservError
from pbmserv.settings import ImapSettings, RelaySettings, Settings, split_host_port
from pbmserv.settings.loading import load_settings, variable_of
from pbmserv.settings.values import KEYS

IMAP = '[imap]\nhost = "mail.example.org"\nuser = "games"\n'
GMAIL = IMAP.replace("mail.example.org", "imap.gmail.com")
FULL = f'address = "games@example.org"\n{IMAP}password = " pässwörd　１ "\n'


@pytest.fixture
def load(tmp_path):
    def write_and_load(content="", **environ):
        (tmp_path / "pbmserv.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings(tmp_path, environ)

    return write_and_load


def value_of(settings, key):
    for name in key.split("."):
        settings = getattr(settings, name)
    return settings


def test_no_file_gives_the_defaults(tmp_path):
    assert load_settings(tmp_path / "new", {"PBMSERV_HOME": "x", "PATH": "y"}) == Settings()


def test_a_variable_wins_over_the_file(load):
    settings = load(FULL, PBMSERV_IMAP__PASSWORD="007", PBMSERV_IMAP__PORT="143", PBMSERV_ADDRESS="")
    assert settings == Settings(
        imap=ImapSettings(host="mail.example.org", port=143, user="games", password="007")
    )


def test_an_empty_host_variable_turns_the_account_off(load):
    assert load(FULL, PBMSERV_IMAP__HOST="").imap == ImapSettings()


def test_every_key_has_a_variable(load):
    environ = {variable_of(key): str(value_of(Settings(), key) or "") for key in KEYS}
    assert "PBMSERV_LIMITS__MAILS_PER_HOUR" in environ
    assert load(**environ) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_however_the_file_is_saved_the_password_is_exact(load, encoding, line_end):
    assert load(FULL.replace("\n", line_end).encode(encoding)).imap.password == " pässwörd　１ "


def test_a_comment_may_be_in_any_charset(load):
    assert load('# Jörg\nsignup = "open"'.encode("cp1252")).signup == "open"


@pytest.mark.parametrize(
    ("content", "key", "value"),
    [
        (IMAP + "password = 123456", "imap.password", "123456"),
        (IMAP + "password = 1.50", "imap.password", "1.50"),
        (IMAP + r"password = 'a\b#c'", "imap.password", r"a\b#c"),
        (FULL + 'port = " 993"', "imap.port", 993),
        (FULL + "timeout = 2.5", "imap.timeout", 2.5),
        (FULL + 'security = "SSL"', "imap.security", "tls"),
        (FULL + 'Delete-After-Reading = "yes"', "imap.delete_after_reading", True),
        (FULL + "delete_after_reading = false", "imap.delete_after_reading", False),
        (FULL + "spam_folder = false", "imap.spam_folder", "off"),
        (FULL + "folder = 2025", "imap.folder", "2025"),
        ('relay.host = " Mail.Example.ORG "', "relay.host", "mail.example.org"),
        ('relay = {host = "[::1]"}', "relay.host", "::1"),
        ("listen.web = false", "listen.web", "off"),
        ('listen.smtp = "OFF"', "listen.smtp", "off"),
        ("listen.lmtp = 8024", "listen.lmtp", "127.0.0.1:8024"),
        ('listen.smtp = "[::1]:25"', "listen.smtp", "[::1]:25"),
        ('address = "The Club <Games@Example.org>"', "address", "games@example.org"),
        ('address = "games@Straße.example"', "address", "games@xn--strae-oqa.example"),
        ('relay.host = "mail.straße.example"', "relay.host", "mail.xn--strae-oqa.example"),
        ('signup = "Open"', "signup", "open"),
        ('web_url = "https://example.org/risk/"', "web_url", "https://example.org/risk"),
        ("limits.stranger_replies_per_hour = 0", "limits.stranger_replies_per_hour", 0),
        (GMAIL + 'password = "abcd\xa0efgh ijkl mnop"', "imap.password", "abcdefghijklmnop"),
        (IMAP + 'password = "abcd efgh ijkl mnop"', "imap.password", "abcd efgh ijkl mnop"),
        ("[imap]\n[relay]", "imap.host", ""),
    ],
)
def test_ordinary_spellings_are_read(load, content, key, value):
    assert value_of(load(content), key) == value


def test_a_ca_file_is_found_from_the_home(load, tmp_path):
    assert load(FULL + 'ca_file = "ca.pem"').imap.ca_file == str(tmp_path / "ca.pem")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('adress = "a@example.org"', "'adress' is not a setting: did you mean address?"),
        (IMAP + 'pasword = "hunter2"', "did you mean imap.password?"),
        ('[smtp]\nhost = "x"', "did you mean relay.host?"),
        ("[relay]\ntls = true", "did you mean relay.security?"),
        ("[smtp]\nuse_ssl = true", "did you mean relay.security?"),
        ("[imapp]", "did you mean imap?"),
        ('host = "x"', "did you mean imap.host or relay.host?"),
        (FULL + 'signup = "open"', "move signup above the first [section]"),
        ('signup\xa0= "open"', "line 1: it has a no-break space"),
        ("zzz = 1", "'zzz' is not a setting: remove it"),
        ('imap = "hunter2"', "imap is a section"),
        (IMAP + "password = hunter2\n", "line 4: not valid TOML"),
        (IMAP + "password = “hunter2”\n", "straight quotes"),
        (IMAP + 'password = "hunter2', "last line: not valid TOML"),
        (IMAP + 'password = "a\\hunter2"\n', "line 4: a backslash"),
        (IMAP + 'password = "hunter2\\t"', "'single quotes'"),
        (IMAP + "password = 1_000", "imap.password must be text in quotes"),
        (IMAP + "password = 0x10", "imap.password must be text in quotes"),
        (IMAP + "password = true", "imap.password must be text in quotes"),
        (IMAP + 'password = ["hunter2"]', "imap.password must be text in quotes"),
        ((IMAP + 'password = "hunter2é"').encode("cp1252"), "imap.password must be written in UTF-8"),
        ((IMAP + 'password = "hunter2ж"').encode("cp1251"), "imap.password must be written in UTF-8"),
        (b"# J\xf6rg\n" + FULL.encode(), "imap.password must be written in UTF-8"),
        (IMAP.encode("utf-16-le"), "save it as UTF-8"),
        (FULL + 'user = "b"\n', "line 6: this key or section is set twice"),
        (FULL + 'USER = "b"', "imap.user is set twice"),
        (FULL + "port = 70000", "imap.port must be a number from 1 to 65535, not '70000'"),
        (FULL + 'security = "maybe"', 'imap.security must be "tls", "starttls" or "none"'),
        (FULL + "timeout = nan", "imap.timeout must be a number of seconds"),
        ('relay.host = "mail.example.org:587"', "the port is a setting of its own"),
        ('relay.host = "smtp://me:hunter2@example.org"', "relay.host must be a bare name"),
        ("relay.per_day = 0", "relay.per_day must be a whole number, 1 or more"),
        ("listen.web = true", "listen.web must be a host and a port"),
        ('address = "games"', "address must be one mail address"),
        ('address = "a@example.org, b@example.org"', "address must be one mail address"),
        ("address = true", "address must be"),
        (FULL + "folder = true", "imap.folder must be text in quotes"),
        ('web_url = "example.org"', "web_url must be a URL"),
        ('relay.user = "games"', "relay.user is set without relay.host"),
        ('imap.host = "x"', "imap.host is set without imap.user"),
        (IMAP, "imap.user is set without imap.password or imap.oauth_refresh_token"),
        ('relay = {host = "x", password = "hunter2"}', "relay.password is set without relay.user"),
        (IMAP + 'oauth_refresh_token = "hunter2"', "without imap.oauth_client_id"),
        (IMAP + 'oauth_refresh_token = "hunter2"\noauth_client_id = "a"', "without imap.oauth_token_url"),
    ],
)
def test_a_mistake_in_the_file_is_one_line_with_no_password(load, tmp_path, content, message):
    with pytest.raises(PbmservError) as caught:
        load(content)
    line = str(caught.value)
    assert line.startswith(str(tmp_path / "pbmserv.toml"))
    assert message in line
    assert "\n" not in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("PBMSERV_IMAP_HOST", "x", "did you mean PBMSERV_IMAP__HOST?"),
        ("PBMSERV_HOEM", "x", "did you mean PBMSERV_HOME?"),
        ("PBMSERV_ZZZ", "x", "unset it"),
        ("PBMSERV_RELAY__PORT", "abc", "relay.port must be a number"),
        ("PBMSERV_RELAY__PORT", "null", "relay.port must be a number"),
        ("PBMSERV_RELAY__USER", "games", "relay.user is set without relay.host"),
    ],
)
def test_a_mistake_in_a_variable_names_it(load, name, value, message):
    with pytest.raises(PbmservError, match=name) as caught:
        load(**{name: value})
    assert message in str(caught.value)


def test_an_unreadable_file_is_one_line(tmp_path):
    (tmp_path / "pbmserv.toml").mkdir()
    with pytest.raises(PbmservError, match=r"cannot read .*pbmserv\.toml: Is a directory"):
        load_settings(tmp_path, {})


def test_providers_bring_defaults_that_settings_override(load):
    gmail = 'imap = {host = "imap.gmail.com", user = "a", oauth_client_id = "b", oauth_refresh_token = "c"}\n'
    settings = load(gmail + 'relay.host = "smtp.gmail.com"')
    assert (settings.mail.authserv_id, settings.relay.per_day) == ("mx.google.com", 500)
    assert settings.imap.oauth_token_url == "https://oauth2.googleapis.com/token"
    assert load(gmail + 'mail.authserv_id = "mine"').mail.authserv_id == "mine"
    assert load(gmail + 'mail.authserv_id = "off"').mail.authserv_id == ""
    relay = load('relay = {host = "smtp.office365.com", per_day = 300}').relay
    assert (relay.per_minute, relay.per_day) == (30, 300)


@pytest.mark.parametrize(
    ("account", "port", "security"),
    [
        (ImapSettings(), 993, "tls"),
        (ImapSettings(port=143), 143, "starttls"),
        (ImapSettings(port=1143), 1143, "tls"),
        (ImapSettings(security="none"), 143, "none"),
        (RelaySettings(), 587, "starttls"),
        (RelaySettings(port=465), 465, "tls"),
        (RelaySettings(port=25), 25, "starttls"),
        (RelaySettings(security="tls"), 465, "tls"),
        (RelaySettings(security="none"), 25, "none"),
    ],
)
def test_port_and_security_follow_each_other(account, port, security):
    assert (account.effective_port, account.effective_security) == (port, security)


def test_host_and_port():
    assert split_host_port("[::1]:25") == ("::1", 25)
    assert split_host_port("localhost:0") == ("localhost", 0)


@pytest.mark.parametrize(
    "address", ["", "localhost", ":25", "::1:25", "a:65536", "a:-1", "a..b:25", "a b:25"]
)
def test_what_is_no_host_and_port(address):
    with pytest.raises(PbmservError, match="is not a host and a port"):
        split_host_port(address)


def test_settings_never_print_a_password(load):
    settings = load(IMAP + 'password = "hunter2"')
    assert "hunter2" not in f"{settings!r} {settings.imap!r} {settings.imap}"


def test_settings_and_local_sending_load_nothing_heavy():
    code = (
        "import sys, pbmserv.settings.loading, pbmserv.mail.outgoing.compose"
        ", pbmserv.mail.transport.maildir; print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"asyncio", "ssl", "smtplib", "imapclient", "bs4", "difflib"}
