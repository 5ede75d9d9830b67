import gzip
import os
import tracemalloc

import pytest

from tagtrace.formats.response_log import LogError, read_response_log

HEADER = "learner,skill,correct\n"
PLAIN = f"{HEADER}a,add,1\nb,señal,0\n"
PLAIN_ROWS = [["a", "add", 1], ["b", "señal", 0]]


@pytest.fixture
def read(tmp_path):
    def run(content, **options):
        path = tmp_path / "log.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_response_log(path, **options)

    return run


@pytest.fixture
def refusal(read):
    def run(content, **options):
        with pytest.raises(LogError) as raised:
            read(content, **options)
        return str(raised.value)

    return run


def rows(log):
    return log.rows.to_numpy().tolist()


def tabbed(*lines):
    return "\n".join(line.replace("|", "\t") for line in lines)


def timed(*times):
    """A log whose learners are numbered in the file's order."""
    lines = (f'{number},s,1,"{time}"' for number, time in enumerate(times))
    return "\n".join(["learner,skill,correct,time", *lines])


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\n\n  \n,,\n"),
        PLAIN.replace("\n", ",,\n"),
        PLAIN.replace(",", " ,\u00a0"),
        f"\ufeff{PLAIN}",
        f"sep=|\n{PLAIN.replace(',', '|')}",
        f'Results; by learner, skill\n"Spring term\n\n,,\n{PLAIN}',
        f"{HEADER}a,add,1,\nb,señal,0,,\n",
        '"","Student ID", "KC","Is Correct"\n"1","a", "add",TRUE\n"2","b", "señal",FALSE\n',
        'note,CORRECT,Skill,user_id\n"two\nlines, ""quoted""",1,add,a\n,0,señal,b\n',
        pytest.param(f"n,{HEADER}{'x' * 200_000},a,add,1\n,b,señal,0\n", id="long cell"),
        pytest.param(gzip.compress(PLAIN.encode()), id="gzip"),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(read, content):
    assert rows(read(content)) == PLAIN_ROWS


def test_ids_stay_as_written(read):
    ids = ["007", "7", "7.0", "1e3", "NA", "null", "True"]
    log = read("item,learner,skill,correct\n" + "".join(f"{i},1{i},{i},1\n" for i in ids))
    assert list(log.rows) == ["learner", "skill", "item", "correct"]
    assert rows(log) == [[f"1{i}", i, i, 1] for i in ids]
    assert log.rows["correct"].dtype == "int64"
    assert rows(read(f"{HEADER}007,01,1\n7,1,0\n")) == [["007", "01", 1], ["7", "1", 0]]


def test_joined_files_lose_their_repeated_header(read):
    log = read(f"\ufeff{PLAIN}{PLAIN}\ufeff{PLAIN}")
    assert rows(log) == PLAIN_ROWS * 3
    assert "Left out 2 repeats of the header." in log.notes


def test_options_name_the_columns_and_the_notes_say_which(read):
    content = "Term 1\nwho,skill,what,ok,q,n\na,x,add,1,q1,10\nb,x,sub,0,q2,9\n"
    log = read(content, learner="Who", skill="what", correct="ok", item="q", time="n")
    assert rows(log) == [["b", "sub", "q2", 0], ["a", "add", "q1", 1]]
    assert list(log.rows.index) == [0, 1]
    assert log.notes == [
        "Took learner from 'who', skill from 'what', item from 'q', correct from 'ok', "
        "time from 'n'.",
        "Took line 2 as the header.",
        "Sorted the rows by 'n'.",
    ]


def test_an_item_may_be_missing_and_optional_columns_can_be_ignored(read):
    text = "learner,skill,correct,item,time\na,add,1,q,9\nb,señal,0,,2\n"
    log = read(text)
    assert log.rows["item"].isna().tolist() == [True, False]
    assert "Kept 1 answer with no item." in log.notes
    assert rows(read(text, item="none", time="none")) == PLAIN_ROWS


def test_accents_match_however_they_are_encoded_and_look_alikes_are_named(read):
    log = read(f"{PLAIN}a,sen\u0303al,1\na,Add,1\na,add.,0\n")
    assert log.rows["skill"].tolist() == ["add", "señal", "señal", "Add", "add."]
    assert log.notes[-1] == (
        "'Add' and 'add' look alike, but are taken as two skills. The file has 1 more such pair."
    )


def test_empty_optional_columns_are_passed_over(read):
    log = read("learner,skill,correct,item,time\na,add,1,,\nb,señal,0,,\n")
    assert rows(log) == PLAIN_ROWS
    assert log.notes[1:] == [
        "Left out the column 'item', which is empty.",
        "There are no times, so the rows are taken in the file's order.",
    ]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("1.0", "0.00"), ("1,0", "0,0"), ("Correct", "INCORRECT"), ("yes", "N"), ("right", "Wrong")],
)
def test_words_for_right_and_wrong(read, right, wrong):
    assert rows(read(f"learner;skill;correct\na;add;{right}\nb;señal;{wrong}\n")) == PLAIN_ROWS


@pytest.mark.parametrize(
    "ascending",
    [
        ("9", "10", "100"),
        ("-1.5", "2", "1e1"),
        ("1700000000000000001", "1700000000000000002", "1700000000000000003"),
        ("999", "1,000", "1,000,000"),
        ("9,25", "9,5", "10"),
        ("2024-01-31", "2024-01-31 00:00:00.5", "2024-01-31T00:00:01"),
        ("2024-01-01T12:00:00+05:30", "2024-01-01T07:00:00Z", "2024-01-01T03:00:00-05:00"),
        ("2024-01-01 12:00 +0200", "2024-01-01 11:00:00 UTC", "2024/1/1 7:00 AM GMT-5"),
        ("13/01/2024", "01/02/2024 9:05", "01/02/2024 10:05"),
        ("1/2/24 12:30 AM", "1/2/24 12:10 PM", "1/13/24 1:00:00 am"),
        ("31.12.99", "02.01.2000, 08:00", "01.02.2000"),
        ("9 Dec 2023", "January 2nd, 2024 at 9:00 pm", "Thu, 01-Feb-24 08:00:00 GMT"),
    ],
)
def test_rows_are_sorted_by_time(read, ascending):
    first, second, third = ascending
    assert list(read(timed(third, first, second)).rows["learner"]) == ["1", "2", "0"]


def test_rows_of_one_time_keep_their_order(read):
    learners = read(timed(*[2, 1] * 50)).rows["learner"]
    assert list(map(int, learners)) == [*range(1, 100, 2), *range(0, 100, 2)]


def test_a_date_column_goes_with_a_time_of_day(read):
    content = "learner,skill,correct,Date,Time\nb,señal,0,2024-01-02,8:00\na,add,1,2024-01-01,9:00"
    assert rows(read(content)) == PLAIN_ROWS


def test_an_ambiguous_date_needs_an_option(read, refusal):
    content = timed("01/01/2024", "01/03/2024", "02/01/2024")
    assert refusal(content) == (
        "Line 3: column 'time' is '01/03/2024', which could have the day or the month first. "
        "Give --day-first or --month-first. The file has 1 more row like it."
    )
    assert list(read(content, day_first=True).rows["learner"]) == ["0", "2", "1"]
    assert list(read(content, day_first=False).rows["learner"]) == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("good", "bad", "problem"),
    [
        ("2024-01-01", "2024-02-30", "is not a date"),
        ("2024-01-01", "now", "is not a date"),
        ("2024-01-01", "2024", "is not a date"),
        ("2024-01-01", "10:15", "is not a date"),
        ("13/01/2024", "13/01/2024 25:00", "is not a date"),
        ("13/01/2024", "01/13/2024", "is not a date with the day first"),
        ("5", "nan", "is not a number"),
        ("5", "2024-01-01", "is not a number"),
        ("5", "1,234", "could hold thousands or decimals"),
    ],
)
def test_an_unreadable_time_is_named(refusal, good, bad, problem):
    message = refusal(timed(good, bad, good))
    assert message.startswith(f"Line 3: column 'time' is '{bad}', which {problem}")


def test_a_missing_time_is_named(refusal):
    assert refusal(timed("1", "", "2")).startswith("Line 3: column 'time' is empty.")


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (",add,1", "column 'Student' is empty. Fill in the learner, or delete the row."),
        ("a, ,1", "column 'skill' is empty. Fill in the skill, or delete the row."),
        ("a,add,", "column 'correct' is empty. Write 1 or 0"),
        ("a,add,0.5", "column 'correct' is '0.5', which is neither right nor wrong."),
        ("a,add,2", "column 'correct' is '2', which is neither right nor wrong."),
        ("a,add", "'a,add' has 2 cells, and the header has 3. Complete the row"),
        ("a,add,1,1", "'a,add,1,1' has 4 cells, and the header has 3. Put quotes round"),
    ],
)
def test_a_bad_row_is_named_by_its_line_in_the_file(refusal, row, problem):
    message = refusal(f'Title\n\nStudent,skill,correct\n\na,"x\ny",1\n,,\n{row}\nb,x,1\n{row}\n')
    assert message.startswith(f"Line 8: {problem}")
    assert message.endswith(" The file has 1 more row like it.")


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("", {}, "The file is empty."),
        ("\n,,\n", {}, "The file is empty."),
        (f"{HEADER},,\n", {}, "The file has a header, but no rows."),
        (HEADER, {}, "The file has a header, but no rows."),
        (f'{PLAIN}c,add,"1\nd,add,1\n', {}, "Line 4: a quote is never closed."),
        (f"{HEADER}a,x\0y,1\n", {}, "The file is not utf-8 text."),
        (b"PK\x03\x04\x14\x00", {}, "This is a workbook or a zip file."),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-12], {}, "The gzip file is cut short"),
        (PLAIN, {"encoding": "klingon"}, "--encoding: 'klingon' is not a text encoding."),
        (PLAIN, {"time": "when"}, "There is no column 'when'. Name one with --time."),
        (PLAIN, {"skill": "learner"}, "--learner, --skill and --correct must be three different"),
        (f"correct,{HEADER}0,a,x,1\n", {}, "Several columns are called 'correct'."),
        (
            "Spring term\nwho;skill;correct\na;x;1\n",
            {},
            "No column holds the learner. Name one with --learner. "
            "The columns are 'who', 'skill', 'correct'.",
        ),
    ],
)
def test_a_file_that_is_no_log_is_refused(refusal, content, options, expected):
    assert refusal(content, **options).startswith(expected)


def test_a_path_that_is_no_file_is_refused(tmp_path):
    with pytest.raises(LogError, match=r"absent\.csv cannot be read"):
        read_response_log(tmp_path / "absent.csv")
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(LogError, match="cannot be a pipe"):
        read_response_log(tmp_path / "pipe")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_must_be_named(read, refusal, encoding):
    assert "--encoding" in refusal(PLAIN.encode(encoding))
    assert rows(read(PLAIN.encode(encoding), encoding=encoding)) == PLAIN_ROWS


def test_unused_columns_are_not_held_in_memory(tmp_path):
    header = HEADER.strip() + "".join(f",c{k}" for k in range(60))
    lines = (f"a,s,1{f',{number:020}' * 60}" for number in range(10_000))
    (path := tmp_path / "wide.csv").write_text("\n".join([header, *lines]))
    tracemalloc.start()
    try:
        assert len(read_response_log(path).rows) == 10_000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 4
    finally:
        tracemalloc.stop()


def test_assistments_2009_gives_each_answer_once(read):
    content = (
        "order_id,user_id,problem_id,original,correct,skill_id,skill_name\n"
        "30,u1,p3,1,1,2,Median\n"
        "9,u1,p1,1,0,2,Median\n"
        "9,u1,p1,1,0,2,Median\n"
        "20,u2,p2,1,1,,\n"
        "21,u2,p4,0,1,1,Mean\n"
        "9,u1,p1,1,0,1,Mean\n"
        "40,u1,p3,1,1,2,Median\n"
    )
    log = read(content)
    assert rows(log) == [
        ["u1", "1~~2", "p1", 0],
        ["u2", "1", "p4", 1],
        ["u1", "2", "p3", 1],
        ["u1", "2", "p3", 1],
    ]
    assert list(log.rows["item"].cat.categories) == ["p1", "p3", "p4"]
    assert log.notes[1:] == [
        "Left out 1 row with no skill.",
        "Merged 3 rows into the 1 answer that they repeat. "
        "An answer on several skills has one joint skill, such as A~~B.",
        "Kept 1 answer to scaffolding, where 'original' is 0.",
        "Sorted the rows by 'order_id'.",
    ]
    assert read(content, skill="skill_name").rows["skill"][0] == "Mean~~Median"


def test_assistments_2012_is_ordered_by_start_time(read):
    log = read(
        "problem_log_id,skill,problem_id,user_id,start_time,correct,actions,skill_id\n"
        '1,Area,p1,u,2012-09-28 15:11:27,1,"---\n- start",5\n'
        "2,Mean,p2,u,2012-09-27 15:11:27.5,0,,6\n"
        "3,,p3,u,,1,,\n"
    )
    assert rows(log) == [["u", "Mean", "p2", 0], ["u", "Area", "p1", 1]]


def test_assistments_2015_leaves_out_partial_credit(read):
    log = read("user_id,log_id,sequence_id,correct\nu,30,7,1\nu,20,7,0.75\nu,10,8,0\n")
    assert rows(log) == [["u", "8", 0], ["u", "7", 1]]
    assert "Left out 1 row with partial credit." in log.notes


def test_assistments_2017_leaves_out_noskill(read):
    log = read(
        "studentId,AveCorrect,skill,problemId,startTime,correct\n"
        "8,0.4,area,p1,1096470350,1\n8,0.4,noskill,p2,1096470340,1\n8,0.4,area,p1,1096470301,0\n"
    )
    assert rows(log) == [["8", "area", "p1", 0], ["8", "area", "p1", 1]]


def test_an_export_with_nothing_usable_says_why(refusal):
    message = refusal("order_id,user_id,correct,skill_id\n1,u,1,\n2,u,0,NA\n")
    assert message.startswith("No answers are left.")
    assert message.endswith("Left out 2 rows with no skill.")


def test_datashop_transactions_give_first_attempts(read):
    log = read(
        tabbed(
            "Transaction Id|Anon Student Id|Time|Problem Name|Step Name|Attempt At Step|Outcome"
            "|Input|KC (Single-KC)|KC (Mine)|KC Category (Mine)|KC (Mine)",
            't1|s|2020-01-01 10:00:00|P|a|1|HINT|"5|one|sub|c|add',
            "t2|s|2020-01-01 10:00:05|P|a|2|CORRECT|5|one|sub|c|add",
            "t3|s|2020-01-01 10:00:10|P|b|1|STUDY||one|add|c|",
            't4|s|2020-01-01 10:00:15|P|c|1|CORRECT|6"|one||c|add',
            "t5|s|2020-01-01 10:00:20|P|d|1|INCORRECT||one|||",
            't4|s|2020-01-01 10:00:15|P|c|1|CORRECT|6"|one||c|add',
        )
    )
    assert rows(log) == [["s", "add~~sub", "P / a", 0], ["s", "add", "P / c", 1]]
    assert log.notes[1:5] == [
        "Left out 1 row with no skill.",
        "Left out 1 row after the first attempt at a step, or at no step.",
        "Left out 1 row with no graded outcome, such as study trials.",
        "Counted 1 hint as wrong.",
    ]


def test_tabs_may_have_quoted_newlines_too(read):
    assert rows(read(tabbed("learner|skill|correct", 'a|"x\ny"|1'))) == [["a", "x\ny", 1]]


def test_datashop_steps_need_a_choice_among_kc_models(read, refusal):
    content = tabbed(
        "Anon Student Id|Problem Name|Problem View|Step Name|First Transaction Time"
        "|First Attempt|KC (Fine)|KC (Coarse)",
        "s|P|1|a|2020-01-01 10:00|incorrect|add|sums",
        "s|P|1|a|2020-01-01 10:00|incorrect|carry|sums",
        "s|P|2|a|2020-01-01 10:00|incorrect|add|sums",
    )
    assert refusal(content) == (
        "There are several KC models. Choose one with --skill: 'KC (Fine)', 'KC (Coarse)'."
    )
    assert list(read(content, skill="KC (Fine)").rows["skill"]) == ["add~~carry", "add"]
    assert list(read(content, skill="coarse").rows["skill"]) == ["sums", "sums"]


def test_kdd_cup_skills_have_one_name_in_any_order(read):
    log = read(
        tabbed(
            "Anon Student Id|Problem Name|Step Name|First Transaction Time"
            "|Correct First Attempt|KC(Rules)|KC(Default)",
            "s|P|R1C1|2005-09-09 12:24:49.0|1|r|b~~a",
            "s|Q|R1C1|2005-09-09 12:24:35.0|0|r|a~~b",
        )
    )
    assert rows(log) == [["s", "a~~b", "Q / R1C1", 0], ["s", "a~~b", "P / R1C1", 1]]
