import pytest
from hypothesis import given
from hypothesis import strategies as st

from qingtian_core.masking import mask
from tests.fakes import World

SECRET = "Zq7xT2mV9bK4nR8wL3pD"


@pytest.mark.parametrize(
    "line",
    [
        "sk-{}",
        "密码改成了 {}",
        "DB_PASSWORD_PROD={}",
        "API_KEYS={}",
        "password for admin: {}",
        "<password>{}</password>",
        "密码：\n- {}",
        "password: |\n  {}",
        "| 主机 | 密码 |\n|---|---|\n| nas | {} |",
        "账号/密码：admin / {}",
        "password: correct horse {}",
        'token: str = "{}"',
        "token: Bearer {}",
        "token {}",
        "用了ghp_{}之后",
        "password: {}",
        "**API key:** `{}`",
        "export QINGTIAN_MEMORY_TOKEN={}",
        '{{"client_secret": "{}"}}',
        "密码：{}，请勿外传",
        "数据库密码是{}",
        "密钥 = {}",
        "the token is {}",
        "| password | {} |",
        "smb://owner:{}@nas/share",
        "Authorization: Bearer {}",
        "tool --password {} --verbose",
        "-----BEGIN OPENSSH PRIVATE KEY-----\n{}\n-----END OPENSSH PRIVATE KEY-----",
    ],
)
def test_a_secret_is_masked_and_every_line_stays(line):
    text = f"before\n{line.format(SECRET)}\nafter"
    masked = mask(text)
    assert SECRET not in masked
    assert (masked[:7], masked[-6:], masked.count("\n")) == ("before\n", "\nafter", text.count("\n"))


@pytest.mark.parametrize(
    "line",
    [
        "Rotate the token tomorrow.",
        "不修改 token",
        "不输出 QINGTIAN_MEMORY_TOKEN",
        "monkey: banana",
        "见http://nas:5000，联系admin@example.com",
        "消耗 token 150000 个",
        "token: 已轮换，旧的作废",
        "key ed25519 generated",
        "The key: keep it simple",
        "sorted(x, key=len)",
        "max_tokens=409600",
        "TOKEN_FILE=/etc/app2/token",
        "| key | meaning |\n|---|---|\n| q | quit |",
        "The key is under the mat.",
        "http://127.0.0.1:8765/mcp",
        "task-management-and-planning-tools",
        "tests pass: 42",
        "👩‍👩‍👧\tcafé",
    ],
)
def test_ordinary_text_is_left_alone(line):
    assert mask(line) == line


def test_characters_that_could_drive_a_terminal_or_hide_text_are_masked():
    assert mask("a\x1b[2Jb\u202ec\U000e0041d\x9b") == "a�[2Jb�c�d�"


def test_no_output_holds_a_secret_from_a_record_its_name_or_the_question():
    world = World.of({f"2026-09-14 sk-{SECRET}.md": f"# token={SECRET}\n\npassword: {SECRET}\n"})
    world.ask("昨晚")
    world.restart()
    answer = world.ask(f"昨晚 sk-{SECRET}")
    outputs = answer, world.service().sources({}), world.service().show({"id": answer.sources[0].id})
    assert answer.items
    assert SECRET.lower() not in repr((outputs, world.audit.conclusions, world.indexes["nas"].rows.values())).lower()


_PIECES = [
    "token",
    "密码",
    ":",
    "=",
    " ",
    "\n",
    '"',
    "`",
    SECRET,
    "://",
    "@",
    "-----BEGIN PRIVATE KEY-----",
    "İ",
    "sk-",
]


@given(st.lists(st.sampled_from(_PIECES), max_size=12).map("".join))
def test_masking_never_moves_a_line(text):
    assert mask(text).count("\n") == text.count("\n")
