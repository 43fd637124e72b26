import pytest

from graphmem.core.masking import MASK, mask

# Put together here, so that no scanner takes this file for a leak.
RANDOM = "a1B2c3D4" * 5
PEM = "-----{} RSA PRIVATE" + " KEY-----"


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        *(("use {} here", start + RANDOM) for start in ("sk-ant-api03-", "ghp_", "xoxb-", "AIza", "hf_")),
        ("我的是{}。", "sk-" + RANDOM),
        ("id {}", "AKIA" + "A1" * 8),
        ("jwt {}", f"eyJ{RANDOM}.{RANDOM}.{RANDOM}"),
        ("Authorization: Bearer {}", RANDOM),
        ("see\n{}\nbye", f"{PEM.format('BEGIN')}\n{RANDOM}\nab==\n{PEM.format('END')}"),
        ("cut off {}", f"{PEM.format('BEGIN')}\n{RANDOM}\n{RANDOM}"),
        ("postgres://ann:{}@db.example/app", "p@ss"),
        ("password: {}", "tulip"),
        ("**Password:** {}", "tulip"),
        ("password: {} and so on", "x7" * 300),
        ("My password for the router is {}.", "hunter2"),
        ('{{"db_password": "{}"}}', "correct horse battery"),
        ("export ACME_API_KEY={}", RANDOM),
        ("пароль від пошти: {}", "сонечко"),
        ("мой пароль {}, не забудь", "qwerty123"),
        ("密码是{}，别说", "Lotus2024"),
        ("密码：{}", "tulip"),
        ("password: {0}. Yes, {0}!", "hunter2"),
    ],
)
def test_a_secret_is_hidden_and_nothing_else(around, secret):
    masked = around.format(MASK)
    assert mask(around.format(secret)) == masked
    assert mask(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password again, and the password is wrong",
        "We use a password manager, 1Password",
        "password = os.environ['PASSWORD']",
        "The secret: patience. A token of thanks. max_tokens: 4096",
        "sk-learn-is-a-library-for-models and task-1234567890123456789012",
        "https://example.com:8080/a@b and commit 9d2f1ae187239d2f1ae187239d2f1ae187239d2f",
        "Забув пароль від пошти. Ключ: під килимком",
        "我忘记密码了，密码是什么",
        "Spin 2024 was fun, pin it",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text
