from tagtrace.formats.url_list import read_url_list


def test_lists_as_people_type_them():
    text = (
        "# Reading\r\n\r\n"
        "- https://a.example/x,y\n"
        "2. b.example/page\n"
        "\thttps://c.example, http://d.example \n"
        "just words"
    )
    assert read_url_list(text) == [
        (3, "https://a.example/x,y"),
        (4, "https://b.example/page"),
        (5, "https://c.example"),
        (5, "http://d.example"),
        (6, "just words"),
    ]
