import pytest

from tests.samples import ON_THE_15TH, write


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("timezone = Asia/Tokyo", "line 1"),
        ('timezone = "Tokyo"', "such as Asia/Tokyo"),
        ('time_zone = "UTC"', "no setting “time_zone”"),
        ("timezone = 8", "text in quotes"),
        ('date_order = "ymd"', '"dmy" or "mdy"'),
        ("format = 2", "newer Qingtian"),
        ("[stores.nas]", "location"),
        ('[stores]\nnas = "/notes"', "[stores.nas]"),
        ('[stores.nas]\nlocation = "/notes"\nexcludes = ["private"]', "no setting “excludes” in [stores.nas]"),
        ('[stores.nas]\nlocation = "/notes"\nexclude = "private"', "a list of texts"),
        ("# 配置".encode("gb18030"), "UTF-8"),
    ],
)
def test_broken_configuration_names_its_cause_and_is_not_overwritten(qt, home, nas, content, words):
    before = (write(home, {"config.toml": content}) / "config.toml").read_bytes()
    for command in (["query", "today"], ["store", "add", nas], ["store", "list"]):
        result = qt(*command)
        assert (result.exit_code, words in result.stderr) == (1, True), result.output
    assert (home / "config.toml").read_bytes() == before


def test_a_file_edited_on_windows_works_and_keeps_its_comments(qt, home, nas):
    write(home, {"config.toml": '\ufeff# 我的设置\r\ntimezone = "UTC"\r\ndate_order = "dmy"\r\n'})
    qt("store", "add", nas, "--name", "工作")
    answer = qt.json("query", "12/09/2026", "--now", ON_THE_15TH)
    assert (answer["status"], answer["timezone"], answer["stores_read"]) == ("found", "UTC", ["工作"])
    assert "# 我的设置" in (home / "config.toml").read_text(encoding="utf-8")


def test_adding_a_store_again_keeps_its_settings_and_adds_exclusions(qt, nas):
    qt("store", "add", nas, "--name", "work", "--project", "kiln", "--exclude", "a")
    qt("store", "add", nas, "--exclude", "b")
    (store,) = qt.json("store", "list")["stores"]
    assert store.items() >= {"name": "work", "location": str(nas), "project": "kiln", "exclude": ["a", "b"]}.items()
    assert {entry["project"] for source in qt.json("sources")["sources"] for entry in source["entries"]} == {"kiln"}


def test_a_store_is_never_replaced_or_doubled_by_accident(qt, nas, tmp_path):
    qt("store", "add", nas)
    refused = [
        [tmp_path, "--name", "nas"],
        [nas, "--name", "twin"],
        [tmp_path / "typo"],
        [tmp_path, "--name", "a/b"],
        [],
    ]
    assert {qt("store", "add", *arguments).exit_code for arguments in refused} == {2}
    assert [store["location"] for store in qt.json("store", "list")["stores"]] == [str(nas)]


def test_removing_a_store_deletes_its_index_and_not_its_files(qt, nas, home):
    qt("store", "add", nas)
    assert [qt("store", "remove", "nas").exit_code for _ in range(2)] == [0, 2]
    assert (list(home.glob("index/*")), len(list(nas.rglob("*.md")))) == ([], 2)


def test_files_of_the_first_format_still_open(qt, home, nas):
    """Users have these on disk. A later format adds a case; it never edits this one."""
    write(
        home,
        {
            "config.toml": f'format = 1\ntimezone = "UTC"\n[stores.nas]\nlocation = "{nas}"\nexclude = ["2026"]\n',
            "credentials.json": '{"format":1,"credentials":[{"name":"local","version":3,"revoked":false,'
            '"stores":null,"operations":null}]}',
            "audit.jsonl": '{"format":1,"row":"admission","receipt":"r1","time":"2026-09-15T13:00:00.000+00:00",'
            '"operation":"query","credential":"local","credential_version":1,"stores":["nas"],"denied":null,'
            '"subject_hmac":"00"}\n{"format":1,"row":"outcome","receipt":"r1","time":"2026-09-15T13:00:00.001+00:00",'
            '"status":"found","error":null,"date_range":{"start":"2026-09-14","end":"2026-09-14"},"stores_read":["nas"],'
            '"gaps_total":0,"sources":[{"id":"s1","store":"nas","path":"a.md","sha256":"ab","lines":[[1,2]]}]}\n',
        },
    )
    assert [source["path"] for source in qt.json("sources")["sources"]] == ["Glaze_Line_2026-09-15.md"]
    assert "nas/a.md, lines 1-2" in qt("audit", "show", "r1").stdout
    assert [call["admission"]["credential_version"] for call in qt.json("audit", "list")["calls"]] == [1, 3]
