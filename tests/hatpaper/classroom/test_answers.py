"""An exact mark sends an answer to the key, and anything in doubt is refused."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

from hatlib.notebook import answer, fields
from hatpaper import PrintWarning
from hatpaper.classroom.answers.marked import changed, starter
from hatpaper.classroom.answers.marks import mark, mark_answers
from hatpaper.classroom.answers.words import names_an_answer
from hatpaper.classroom.filling import read_words
from hatpaper.classroom.handouts import Handout
from hatpaper.classroom.notebooks import notebooks
from hatpaper.classroom.runs import Run
from hatpaper.formats.printing import frame
from hatpaper.reading.cells import blocks_of
from hatpaper.reading.tree import plain

PATH = Path("own.ipynb")
SOLUTION = {"nbgrader": {"solution": True, "grade": False}}


def text(source, **metadata):
    return new_markdown_cell(source, metadata=metadata)


def code(source, shows="SECRET", **metadata):
    outputs = [new_output("display_data", {"text/markdown": str(shows)})] if shows else []
    return new_code_cell(source, outputs=outputs, execution_count=1, metadata=metadata)


def as_stored(cells, *_):
    """In place of a kernel: each cell shows its stored outputs, with or without the solutions."""
    code = {at: cell for at, (_, cell) in enumerate(cells) if cell.cell_type == "code"}
    return [
        Run(cells, {at: changed(c, source=starter(c.source)) for at, c in code.items()}, set(), {})
    ]


def variant(*cells, formats=("pdf", "ipynb")):
    cells = [text(each) if isinstance(each, str) else each for each in cells]
    with TemporaryDirectory() as folder, patch("hatpaper.classroom.handouts.run_twice", as_stored):
        nbformat.write(new_notebook(cells=cells), Path(folder, PATH))
        return next(Handout(Path(folder, PATH)).run_each([{}], formats))


def quiz(cells, **choices):
    cells = [cells] if isinstance(cells, str) else cells
    return variant("# Quiz\n\n1. BEFORE", *cells, "2. AFTER", **choices)


def sides(*cells):
    run = variant(*cells)
    return [str(blocks_of(side)) for side in (run.sheet(), run.key())]


def both_notebooks(run):
    return [file.decode() for file in notebooks(run, {}, frame({}, "", True, None, ""))]


def every_copy(cells):
    """The sheet, the students' notebook and the key."""
    run = quiz(cells)
    return str(blocks_of(run.sheet())), both_notebooks(run)[0], str(blocks_of(run.key()))


def in_doubt(cells, **choices):
    """The numbers of the cells that the refusal lists."""
    with pytest.raises(ValueError, match="key if it is an answer, or given") as refusal:
        quiz(cells, **choices)
    return [int(number) for number in re.findall(r"own.ipynb, cell (\d+)", str(refusal.value))]


MARKED = {
    "nbgrader text": [text("SECRET", **SOLUTION)],
    "nbgrader code": [code("f()", **SOLUTION)],
    "nbgrader code with no output": [code("x = 'SECRET'", None, **SOLUTION)],
    "nbgrader test": [code("check()", nbgrader={"grade": True, "solution": False})],
    "nbgrader region": [
        text("ASKED\n=== BEGIN SOLUTION ===\nSECRET\n=== END SOLUTION ===", **SOLUTION)
    ],
    "mark scheme": [text("ASKED\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===")],
    "hidden tests": [code("### BEGIN HIDDEN TESTS\nf()\n### END HIDDEN TESTS")],
    "in one line": [text("ASKED BEGIN SOLUTION SECRET END SOLUTION")],
    "two regions": [text("BEGIN SOLUTION\nSECRET\nEND SOLUTION\nASKED\n" * 2)],
    "comments": [text("<!-- BEGIN SOLUTION -->\nSECRET\n<!-- END SOLUTION -->\nASKED")],
    "bold": [text("ASKED\n\n**BEGIN SOLUTION**\n\nSECRET\n\n**END SOLUTION**")],
    "small letters": [text("ASKED\r\n### Begin solution\r\nSECRET\r\n### End solution\r\n")],
    "in a fence": [text("ASKED\n```python\n# BEGIN SOLUTION\nSECRET\n# END SOLUTION\n```")],
    "LaTeX": [text(r"ASKED \begin{solution} SECRET \end{solution}")],
    "LaTeX, and more": [text(r"\begin{solution} SECRET \end{solution} ASKED")],
    "code region": [code("def f():\n    # BEGIN SOLUTION NO PROMPT\n    1\n    # END SOLUTION")],
    "in an output": [code("show()", "BEGIN SOLUTION SECRET END SOLUTION")],
    "Otter line": [code("x = 3  # SOLUTION\nx")],
    "Otter metadata": [text("SECRET", otter={"solution": True})],
    "Otter cells": [
        new_raw_cell("# BEGIN QUESTION\nname: q1"),
        text("ASKED"),
        new_raw_cell("# BEGIN SOLUTION"),
        text("SECRET"),
        code("f()"),
        new_raw_cell("# END SOLUTION"),
        new_raw_cell("# BEGIN TESTS"),
        code("x == 3"),
        new_raw_cell("# END TESTS"),
        new_raw_cell("# END QUESTION"),
    ],
    "Otter fences": [
        text("```otter\n# BEGIN SOLUTION\n```"),
        text("SECRET"),
        text("```otter\n# END SOLUTION\n```"),
    ],
    "older Otter": [
        text("ASKED\n\n```\nBEGIN QUESTION\nname: q1\n```"),
        text("**SOLUTION:** SECRET"),
    ],
    "older Otter's test": [code("## Hidden Test ##\nx")],
    "a tag": [text("SECRET", tags=["Solution"])],
    "a tag and a label": [text("**Solution:** SECRET", tags=["key", "hide-cell"])],
    "with sheet too": [text("SECRET", tags=["sheet", "key"])],
    "a class": [text('ASKED <span class="big answer">SECRET</span>')],
    "a paragraph": ['ASKED\n\n<p class="answer">SECRET</p>'],
    "a table's entry": [
        "<table><tr><td>ASKED</td><td class=answer title=SECRET>SECRET</td></tr></table>"
    ],
    "a sign": ['ASKED <b class="answer">____ SECRET</b> <b class=answer>+</b>'],
    "a list": ["<UL CLASS='solution'><li><ul><li>1</li></ul>SECRET</li></UL>ASKED"],
    "code in an element": ['<div class="answer">\n\n`</div>` SECRET\n\n</div>\n\nASKED'],
    "a class in an output": [code("f('SECRET')", '<b>ASKED</b> <i class="answer">SECRET</i>')],
    "folded": ["<details><summary><b>Solution</b></summary>\n\nSECRET\n\n</details>\n\nASKED"],
    "after a label": ['Answer: <span class="answer">SECRET</span>\n\nASKED'],
    "folded in a line": ["ASKED? <details><summary>Solution</summary>SECRET</details>"],
    "our mark, untagged": [text("<mark>Key only</mark>\n\nSECRET")],
    "our mark, translated": [text("<mark>Key, en español</mark>\n\nSECRET", tags=["key"])],
    "our part, untagged": [code("f()", answer("SECRET"))],
}


IN_DOUBT = [
    "**Solution.** SECRET",
    "ASKED\n\n**Answer:** SECRET",
    "ASKED? **Answer**: SECRET",
    "ASKED? Answer: SECRET",
    "ASKED (answer: SECRET)",
    "ASKED $x$ *Answer:* SECRET",
    "ASKED\n\n*Solution.* One.\n\n1. a\n2. SECRET",
    "__Model answer 2a__ SECRET",
    "**Answer** SECRET",
    "**The answer is SECRET.**",
    "The correct answer is SECRET.",
    "**Solution sketch.** SECRET",
    "## Solution for three players\nSECRET",
    "[solution]SECRET[/solution]",
    "**Solution to Exercise 1:** SECRET",
    "**Exercise 1 (solution).** SECRET",
    "✅ **Answer key** — SECRET",
    "> **Ans.** SECRET",
    "- Solution: SECRET",
    "**Teacher's note:** SECRET",
    "**Answer:** ____ (SECRET)",
    "**Lösung:** SECRET",
    "**Réponse :** SECRET",
    "**Solución.** SECRET",
    "**Решение.** SECRET",
    "答案：SECRET",
    '<font color="red">Answer: SECRET</font>',
    '<div class="alert">Why?<br><b>Answer:</b> <i>SECRET</i></div>',
    "<div><p>Solution</p><p>SECRET</p></div>",
    r"$\textbf{Answer: } SECRET$",
    r"ASKED \solution{SECRET}",
    "<!-- solution -->\nSECRET",
    ["ASKED\n\n### Solution\n\n```\n# a comment\n```\n\n#### First step", code("f()"), "SECRET"],
    ["## Solutions", "**Exercise 1.** How often?", "SECRET"],
    ["## Exercise 1 – Solution", "SECRET"],
    ["Answer\n------\nOne", "SECRET"],
    ["<h3>Worked solution</h3>", "SECRET"],
    ["## Three players {.solution}", "SECRET"],
    ["**Answer:**", code("f('SECRET')")],
    "ASKED\n\n**Key:** SECRET",
    "**Q:** ASKED\n\n**A:** SECRET",
    ["**Solution.** Count them:", code("f()")],
    "````{exercise}\nASKED\n````\n\n````{solution} ex\n:class: dropdown\n```\n1\n```\nSECRET\n````",
    ["```{solution-start} ex\n:class: dropdown\n```", code("f()"), "```{solution-end}\n```"],
    "ASKED\n:::{admonition} Click for the answer\nSECRET\n:::",
    "```{admonition} Three\n:class: dropdown, solution\nSECRET\n```",
    "```{toggle}\nSECRET\n```",
    ["::: {.solution}\n::: {.inner}\n1\n:::", "SECRET\n:::", "ASKED"],
    ["::: {#sol-three}", code("f()"), ":::", "ASKED"],
    '::: {.callout-tip collapse="true"}\n## Solution\nSECRET\n:::',
    '::: {.content-visible when-profile="solution"}\nSECRET\n:::',
    "::::::: solution\nSECRET\n:::::::",
    "ASKED [SECRET]{.answer}",
    "ASKED {solution}`SECRET`",
    '??? note "Solution"\n    SECRET',
    ".. solution:: three\n\n   SECRET",
    "> [!NOTE] Answer\n> SECRET",
    "> SECRET\n{: .solution}",
    ">! SECRET",
    "{% solution %}SECRET{% endsolution %} ASKED",
    "ASKED\n### SOLUTION START\nSECRET\n### SOLUTION END",
    'ASKED <div id="solution">SECRET</div>',
    'ASKED <span title="Answer">SECRET</span>',
    'ASKED <b data-answer="1">SECRET</b>',
    'ASKED <div class="spoiler">SECRET</div>',
    '<a id="answer-1"></a>\nSECRET',
    "| Players | Answer |\n|---|---|\n| ASKED | SECRET |",
    "<table><tr><th>N</th><th>Solution</th></tr><tr><td>ASKED</td><td>SECRET</td></tr></table>",
    "<table><tr><th>N</th><td>ASKED</td></tr><tr><th>Answer</th><td>SECRET</td></tr></table>",
    [text("SECRET", tags=["Lösung"])],
    [text("SECRET", tags=["instructor-only"])],
    [text("SECRET", slideshow={"slide_type": "notes"})],
    [code("f('SECRET')", mystnb={"code_prompt_show": "Show solution"})],
    [new_markdown_cell("SECRET", id="solution-1")],
    [new_raw_cell("Solution: SECRET")],
    [code("#@title Solution\nf('SECRET')")],
    [code("# Answer: SECRET\nf()")],
    [code("# Solution to exercise 1\nf('SECRET')")],
    [code("#| label: sol-three\nf('SECRET')")],
    [code("# %load solutions/one.py\nf('SECRET')")],
    [code("def f():\n    ### START CODE HERE ###\n    'SECRET'\n    ### END CODE HERE ###")],
    [code("f('SECRET')", "**Answer:** SECRET")],
    [text("SECRET", tags=["answer:q1-a"])],
    [text("SECRET", solution2="hidden")],
    r"**Answer:** $\underline{42}$",
    r"**Solution:** it holds by symmetry $\square$",
    "**Answer:** $x \\quad y$\n\nSECRET",
    "**Detailed solution:** SECRET",
    "What is 2+2 Answer: SECRET",
    "## Homework 3 Solutions\n\nSECRET",
    "## Marking scheme\n\nSECRET",
    "## Teaching notes\n\nSECRET",
    ["**Solution:** we use a loop.", code("f()")],
    ["**SOLUTION:** we use a loop:", code("f()")],
    "**SOLUTION:** SECRET\n\n3. ASKED",
    "3 + ____ = 5. **Answer:** 2",
    "**Answer:** 42 ____",
    "Answer: x = 42 ____",
    "(a) solution\nSECRET",
    "Answers and comments\n\nSECRET",
    "Answer: ____ (it is 42)",
    "ASKED<br>answer!\n\nSECRET",
    "<p>(solution 2)</p>SECRET",
    "- ## Solution sketch\n  SECRET",
    '<a href="#q1">Solution sketch</a> SECRET',
    "[Solution sketch](#q1) SECRET",
    "ASKED <sup>The answer is SECRET</sup>",
    "Answer: ____ Solution: SECRET",
    "___Answer:___ it is SECRET",
    "## Solution\n___\nSECRET",
    "Solution using a tree: SECRET",
    "L&ouml;sung&nbsp;: SECRET",
    "Re\u0301ponse : SECRET",
    "| N | Answer |\n|---|---|\n| 3 | ____ |\n| 4 | SECRET |",
    "| N | 3 | 4 |\n|---|---|---|\n| Answer | SECRET | ____ |",
    [code("x = 1  # SOLUTION\n# Answer: SECRET")],
    [text("## Solutions", tags=["remove-cell"]), "SECRET"],
    [code("f()", jupyter={"source_hidden": True, "outputs_hidden": True})],
    [code("f()", collapsed=True), code("x = 1", None)],
    [text("SECRET", tags=["hide_cell"])],
    [text("SECRET", slideshow={"slide_type": "skip"})],
    # These may be questions, which must not vanish.
    "**Answer as a fraction.** ASKED",
    "Stem and leaf. Key: 3|4 means 34. ASKED",
    '<div class="key-point">ASKED</div>',
    [text("ASKED", tags=["short-answer"])],
    [text("ASKED", tags=["key-concept"])],
    "Answer: Yes / No\n\nASKED",
    "ASKED\n\n**Answer:**",
    "ASKED\n\n**Solution:** $p = $ ..........",
    r"ASKED? Answer: $\underline{\hspace{3cm}}$",
    "## Solutions of quadratic equations\n\nASKED",
    "ASKED\n\n### Answer\n\n*Type your answer here*",
    "**Answer all questions.** ASKED",
    "Find a **solution** too. ASKED",
    "Your answer: ASKED",
    ["**Answer:**", code("# YOUR CODE HERE", None), "ASKED"],
    '<div id="answer-box" style="height: 3em"></div>\n\nASKED',
]
FOR_PUPILS = [
    "**A:** ASKED\n\n**B:** three quarters",
    "Answer: ________\n\nASKED",
    r"ASKED? **Answer:** \_\_\_\_\_\_ out of 8",
    "ASKED\n\nAnswer: £______\n\nNow round it.",
    "ASKED\n\n**Answer 2:** $P(A|B) =$ ______ cm² (2 marks)",
    "ASKED Answer: 1 in ____",
    "ASKED Is (1, 2) a solution? Is $x_1$ the answer?",
    "ASKED Answer: ____ out of 8",
    "ASKED Answer: ____ / 10",
    "ASKED Answer: 3 + 4 = ____",
    "ASKED **Answer:** ____ Reason: ____",
    "ASKED\n\n*Type your answer here*",
    "* Answer honestly.\n* Choose the correct answer from ASKED",
    "Answer the questions ASKED. Explain your\nanswer. Find a solution too.",
    "Answer questions 1 to 5. Answer to two decimal places. Answer the following: ASKED",
    "**ASKED.** Give your answer as a fraction: *no* decimals. The key idea is to count.",
    "Take $a*b$ and ${}_n$, give your answer, and take $c*d$ and ${}_{m}$. ASKED",
    "Put ____ and your answer in ____. ASKED [here](https://example.org/answers)",
    "ASKED\n\n```python\n# write your solution below\nanswer = ...\n```",
    "ASKED <!-- Answer: SECRET -->",
    "ASKED with a calculator (the Ran# key).",
    "ASKED Find the # of ways, and give your answer as a fraction.",
    "<p>ASKED</p><p>Give your answer as a fraction.</p>",
    "ASKED Show that it has $1$ solution.",
    f"Add {', '.join(map(str, range(99)))} and {9**99}, and check your answer. ASKED",
    "Begin solutions here, and end tests. The solution is ASKED.",
    "| Players | Answer |\n|---|---|\n| ASKED | |\n| 4 | ____ |",
    [code("# Write your solution here\nanswer = ...  # your answer here", "ASKED")],
    [text("**Solution.** ASKED", tags=["given"])],
    [text("## Answers\n\nNone", tags=["key"]), "ASKED"],
]


@pytest.mark.parametrize("kind", MARKED)
def test_a_marked_answer_is_in_the_key_alone(kind):
    sheet, students, key = every_copy(MARKED[kind])
    assert "SECRET" in key and "SECRET" not in sheet + students
    for copy in sheet, students:
        assert "BEFORE" in copy and "AFTER" in copy
        assert ("ASKED" in copy) == ("ASKED" in str(MARKED[kind]))
        assert not any(word in copy for word in ("BEGIN", "END", "q1"))
    assert not any(word in key for word in ("Key", "BEGIN", "END", "# SOLUTION", "Hidden Test"))


@pytest.mark.parametrize("cells", IN_DOUBT)
def test_a_cell_in_doubt_is_refused_until_a_tag_settles_it(cells):
    assert in_doubt(cells)[0] == 2
    cells = [
        text(c) if isinstance(c, str) else c for c in ([cells] if cells == str(cells) else cells)
    ]
    keyed, given = (quiz([changed(cell, [tag]) for cell in cells]) for tag in ("key", "given"))
    assert not re.search("SECRET|ASKED", both_notebooks(keyed)[0])
    assert ("ASKED" in both_notebooks(given)[0]) == ("ASKED" in str(cells))


@pytest.mark.parametrize("cells", FOR_PUPILS)
def test_an_ordinary_worksheet_needs_no_tags(cells):
    students = both_notebooks(quiz(cells))[0]
    assert "ASKED" in students and "SECRET" not in students


def test_one_refusal_lists_every_cell_in_doubt():
    cells = ["## Answers", "Why?", code("f()", "Answer: 3"), text("a", tags=["hide-cell"])]
    assert in_doubt(cells) == [2, 4, 5]


def test_hidden_code_is_in_doubt_only_where_the_pupils_would_get_it():
    folded = code("x = 1", None, jupyter={"source_hidden": True})
    cells = [folded, code("f()", "ASKED", tags=["remove-input"]), code("y = 2", None)]
    assert quiz(cells, formats=["pdf"]) and in_doubt(cells) == [2, 3]


def test_removed_code_is_in_neither_notebook():
    run = quiz([code("x = 'SECRET'", None, tags=["remove-cell"]), code("y = 1", None)])
    with pytest.warns(PrintWarning, match="cell 2.*neither notebook"):
        assert "SECRET" not in "".join(both_notebooks(run))


def test_cells_keep_their_ids_in_both_notebooks():
    cells = [changed(code("x = 1  # SOLUTION"), id="task-1"), changed(text("Why?"), id="why")]
    for notebook in both_notebooks(quiz(cells)):
        assert [cell["id"] for cell in json.loads(notebook)["cells"][1:3]] == ["task-1", "why"]


def test_the_key_prints_a_solutions_code_without_its_marks():
    source = """def f():
    ### BEGIN SOLUTION
    return 1
    ### END SOLUTION

x = f()  # SOLUTION NO PROMPT
''' # BEGIN PROMPT
x = ...
'''; # END PROMPT
### BEGIN HIDDEN TESTS
assert x  # one
### END HIDDEN TESTS"""
    (framed,) = blocks_of(variant(code(source, None)).key())
    assert framed.body[0].text == "def f():\n    return 1\n\nx = f()\nassert x  # one"


def test_the_paper_folds_away_what_has_an_exact_mark_and_doubts_nothing():
    cells = [text("**Answer:** 1"), text("a BEGIN SOLUTION b END SOLUTION")]
    marked = mark_answers(list(enumerate(cells, 1)), PATH)
    assert [(cell.source.strip(), cell.metadata.tags) for _, cell in marked] == [
        ("**Answer:** 1", []),
        ("a", []),
        ("b", ["key"]),
    ]


@pytest.mark.parametrize("tag", ["remove-cell", "remove_cell", "Remove_Cell"])
def test_a_removed_cell_reaches_neither_copy_however_its_tag_is_spelt(tag):
    asked = text("1. ASKED", tags=["q:my_plan"]), "See question {{q:my_plan}}."
    sheet, students, _ = every_copy([text("SECRET", tags=[tag]), *asked])
    assert "SECRET" not in sheet + students and "See question 1." in students


def test_what_jupyter_does_not_show_is_not_in_the_students_notebook():
    shown = "ASKED ![](attachment:q.png) <!-- SECRET --> <b hidden>SECRET</b>\n\n[//]: # (SECRET)"
    shown += '\n\n<i style="Display: None">SECRET</i>'
    cell = text(
        shown + "\n\n<details>![](attachment:a.png)</details>", note="SECRET", tags=["SECRET"]
    )
    cell.attachments = {"q.png": {"image/png": "KEPT"}, "a.png": {"image/png": "SECRET"}}
    table = {"text/html": '<p class="answer">SECRET</p>', "text/plain": "SECRET"}
    shows = code("f('SECRET')", None)
    shows.outputs = [new_output("display_data", table, metadata={"csv": "SECRET"})]
    students = every_copy([cell, shows])[1]
    assert "SECRET" not in students and "ASKED" in students and "KEPT" in students


@pytest.mark.parametrize(
    "solved, gapped",
    [
        ("n = 3\nx = (1,\n     2)  # SOLUTION\nx", "n = 3\nx = ...  GAP\nx"),
        ("def f():\n    return 1  # SOLUTION", "def f():\n    ...  GAP"),
        ("def f():\n    ### BEGIN SOLUTION\n    1\n    ### END SOLUTION", "def f():\n    ...  GAP"),
        ("a = 1\n# BEGIN SOLUTION\nb = 2\n# END SOLUTION\na", "a = 1\nGAP\na"),
        ("a = 1\n### BEGIN HIDDEN TESTS\nassert a\n### END HIDDEN TESTS", "a = 1"),
        ("if a:\n    # BEGIN SOLUTION\n    1\nelse:\n# END SOLUTION\n  2", "GAP"),
        ("# SOLUTION\na = 1", "GAP"),
    ],
)
def test_solved_code_keeps_its_starter_around_a_gap(solved, gapped):
    ((_, cell),) = mark([(1, code(solved))], PATH)
    assert starter(cell.source) == gapped.replace("GAP", "# YOUR CODE HERE")


def test_the_words_that_put_a_name_in_doubt():
    yes = "Key keys key-q1 Q1_key teacherKey answerkey myanswer hide-solution SOLUTIONS answer:q1"
    assert all(map(names_an_answer, yes.split()))
    assert not any(map(names_an_answer, ["monkey", "high-resolution", "sheet", "parameters"]))


def test_a_begin_or_an_end_without_its_partner_is_refused_whatever_its_tags():
    assert in_doubt([text("BEGIN SOLUTION", tags=["key"]), "SECRET"]) == [2]
    assert in_doubt(["BEGN SOLUTION", text("SECRET\nEND SOLUTION", tags=["given"])]) == [3]


def test_fields_are_filled_and_an_answers_field_is_refused_on_the_sheet():
    given = code("f()", fields(n="ASKED")), code("g()", answer(x="SECRET", short="BRIEF"))
    sheet, key = sides(*given, text(r"{{n}} $\frac{{a}}{b}$"), text("{{ x }}", tags=["key"]))
    assert sheet.count("ASKED") == key.count("SECRET") == 1 and "BRIEF" not in sheet + key
    with pytest.raises(ValueError, match=r"cell 3.*\{\{x\}\} is an answer"):
        sides(*given, text("It is {{x}}."))
    with pytest.raises(ValueError, match=r"cell 2.*did you mean \{\{white\}\}"):
        sides(code("f()", fields(white="red")), text("A {{whte}} hat"))


def test_typed_numbers_are_kept_unless_every_question_is_typed_1():
    def numbers(*sources):
        return [block.start for block in blocks_of(variant(*map(text, sources)).sheet())]

    assert numbers("1. a", "1. b", "1. c") == [1, 2, 3]
    assert numbers("1. a\n2. b", "1. c", "7. d") == [1, 1, 7]


def test_a_brief_answer_is_a_short_answer_without_being_called_one():
    run = variant(
        text("1. a"), text("42", tags=["key"]), text("2. b"), text("long " * 20, tags=["key"])
    )
    assert {number: plain(short) for number, short in run.short_answers().items()} == {1: "42"}


@pytest.mark.parametrize("row", ["| `turn {{n}}` | turno {{m}} |", "| `language code` | Spanish |"])
def test_a_slip_in_the_table_of_words_names_the_cell(row):
    with pytest.raises(ValueError, match="own.ipynb, cell 1"):
        read_words([text(row, tags=["words"])], Path("own.ipynb"))
