import pytest
from nbformat.v4 import new_markdown_cell

from tools.book.notebooks import BOOK
from tools.book.questions import question_faults

from ...released.names import RELEASED
from ...website.scratch import write_book


def question(id, answer="See [here](index.ipynb)."):
    return f'<details id="{id}">\n<summary>Why?</summary>\n\n{answer}\n\n</details>\n\n'


def test_the_books_questions_keep_their_ids():
    assert list(question_faults(BOOK, RELEASED["questions"])) == []


@pytest.mark.parametrize(
    ("chinese", "fault"),
    [
        (question("q-a"), "q-b has vanished from book/zh"),
        (question("q-a") + question("q-b") * 2, "q-b is used twice"),
        (question("q-b") + question("q-a"), "q-a stands in different places"),
        (question("q-a") + question("q-b") + question("q-c"), "add q-c"),
        (question("q-a") + question("q-b", "Because."), "q-b must link"),
        (question("q-a") + question("q-b") + question("q-C d"), "write <details id="),
    ],
)
def test_a_fault_is_named(tmp_path, chinese, fault):
    def faults(text):
        for language, source in ("en", question("q-a") + question("q-b")), ("zh", text):
            write_book(tmp_path, {"index": [new_markdown_cell(source, id="one")]}, [language])
        return "\n".join(question_faults(tmp_path / "book", ["q-a", "q-b"]))

    assert faults(question("q-a") + question("q-b", "Reworded: [here](index.ipynb).")) == ""
    assert fault in faults(chinese)
