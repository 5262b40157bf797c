import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hatlib import HatGame, latex, read_strategy
from hatlib.hats.plans.strategy_file import read_plans
from hatlib.hats.plans.table import Stated

CLEAN = "player,0,1,2,3\n1,1,1,,0\n2,1,1,,0\n3,*,,,0\n"  # as the first release saves it
NAMED = "player,WW,WB,BW,BB\nAnn,black,B,pass,white\nBo,B,Black,,W\nCy,*,,,w\n"
WORDS = [(first, second) for first in ("White", "Black") for second in ("White", "Black")]
ROWS = ((1, 1, None, 0), (1, 1, None, 0), ("*", None, None, 0))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("strategies") / "strategy.csv"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return read_strategy(path)

    return read


def test_the_saved_form(tmp_path):
    HatGame(3).matrix([0, 1, 7]).save(tmp_path / "saved.csv")
    assert (tmp_path / "saved.csv").read_text() == CLEAN


@pytest.mark.parametrize(("players", "colours"), [(1, 3), (2, 2), (5, 2), (8, 2), (3, 3), (2, 5)])
def test_a_saved_matrix_reads_back(tmp_path, players, colours):
    matrix = HatGame(players, colours=colours).solve().matrix
    matrix.save(tmp_path / "saved.csv")
    assert read_strategy(tmp_path / "saved.csv", colours) == matrix


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("\n", "\n,,,,\n\n"),
        CLEAN.replace(",,0", ",Pass,0").replace("*", "★"),
        CLEAN.replace(",1", ",1.0").replace("player", "Player"),
        CLEAN.replace(",", ";").replace(";1", ";1,0"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Our strategy; class 4b,,,,\n\n" + CLEAN,
        "Players, hats and passes\n" + CLEAN,
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
        CLEAN.replace("0,1,2,3", "00,01,10,11"),
        CLEAN.replace("0,1,2,3", "0,1,10,11"),
        "player,11,10,1,0\nPlayer 3,0,,,*\nPlayer 1,0,,1,1\nPlayer 2,0,,1,1\n",
        CLEAN + "# a comment\n",
        "# players,3\n" + CLEAN,
        "# player,0,1,2,3\n" + CLEAN,
        "# " + CLEAN,
        "Players,3\n" + CLEAN,
        "Players,Ann,Bo,Cy\n" + CLEAN,
        "player,0,1,2,3\n2. Bo,1,1,,0\nPlayer 3 (Cy),*,,,0\n1 Ann,1,1,,0\n",
        "player,0,1,2,3\nZoë,1,1,,0\nPat,1,1,,0\nAnn,*,,,0\n",
        NAMED,
        NAMED.lower(),
        NAMED.replace("pass", "Ｐａｓｓ.").replace("*", "＊").replace("Ann", "Ann 👩\u200d🎨"),
        f"```csv\n{NAMED}```",
        "WW,WB,player,BW,BB\nB,B,Ann,,W\nB,B,Bo,,W\n*,,Cy,,W\n",
        NAMED.replace("player", "Name"),
        NAMED.replace("player", ""),
        "Gruppe 4, Montag, Raum 2\n" + NAMED.replace("player", "Spieler"),
        "#,Player,WW,WB,BW,BB\n1,Ann,B,B,,W\n2,Bo,B,B,,W\n3,Cy,*,,,W\n",
        "Group,Player,WW,WB,BW,BB\nOwls,Ann,B,B,,W\n,Bo,B,B,,W\n,Cy,*,,,W\n",
        "Jugador,BB,BN,NB,NN\nAna,negro,N,,blanco\nLuz,N,Negro,,B\nPaz,*,,,b\n",
        NAMED.replace("WW,WB,BW,BB", "W W,W B,B W,B B"),
        NAMED.replace("WW,WB,BW,BB", "I see WW,I see WB,I see BW,I see BB"),
        *(
            NAMED.replace("WW,WB,BW,BB", ",".join(form.format(*sight) for sight in WORDS))
            for form in ("{} {}", "{}-{}", '"{}, {}"', "sees {} and {}", "{}{}")
        ),
        "player,WW,BB,BW,WB\nA,B,W,p,B\nB,B,W,-,B\nC,*,W,blank,wait\n",
        "player,白白,白黑,黑白,黑黑\n甲,黑,黑,,白\n乙,黑,黑,,白\n丙,*,,,白\n",
        CLEAN.replace("player", "Spieler"),
        "Spieler,0,1,2,3\nSpieler 3,*,,,0\nSpieler 1,1,1,,0\nSpieler 2,1,1,,0\n",
        CLEAN.replace("0,1,2,3", "I see 00,I see 01,I see 10,I see 11"),
        NAMED.replace("player", "7B"),
        "Colours,white,black\n" + NAMED,
        NAMED.replace("BB", "BB,Remarks,Out of 10,1,2").replace("white\n", "white,late,7\n"),
        CLEAN.replace("player", ""),
        CLEAN.replace("0,1,2,3", "0E+00,1.0E+00,1.0E+01,1.1E+01"),
        "".join(line.replace(",", ",,", 1) + "\n" for line in CLEAN.splitlines()),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_spreadsheets_save_them(read, text, encoding):
    assert read(text, encoding).rows == ROWS


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "it is empty"),
        (CLEAN.partition("\n")[2], "no header"),
        ("player,0,1\n", "no row for player 1"),
        (CLEAN.replace("3,*", "2,*"), "rows 2, 3, 4 are for the players '1', '2', '2'"),
        (CLEAN.replace("3,*", "4,*"), "'1', '2', '4'; number them from 1 to 3"),
        (CLEAN + "4,1,1,1,1\n", "row 1 is for 3 players.*4 player rows"),
        (CLEAN.replace("*", "red"), "row 4, column 0 holds 'red'"),
        (CLEAN.replace("*", "2"), "row 4, column 0 holds '2'"),
        (CLEAN.replace("*", "0.5"), "row 4, column 0 holds '0.5'"),
        (CLEAN.replace("2,3\n", "2,2\n"), "row 1 has the sights 0, 1, 2, 2;"),
        (CLEAN.replace("2,3\n", "2,11\n"), "row 1 has the sights 0, 1, 2, 11;"),
        (CLEAN.replace("*,,,0", "*,,,0,1"), "row 4 has 5 cells"),
        (CLEAN.replace("1,1,1,,0", "1,1,,0"), "row 2 has 3 cells"),
        (CLEAN + "4,1,1,1,1\n" * 500, "503 player rows.* and 483 more"),
        pytest.param("player," + ",;" * 500_000, "65,536", id="endless separators"),
        (CLEAN + "total,1,1,0,0\n", "4 player rows.*'total'"),
        (NAMED + "total,1,1,0,0\n", "for 3 players.* 4 player rows"),
        (NAMED.replace("Cy,*,,,w\n", ""), "for 3 players.* 2 player rows"),
        ("player,00,01,10,11\n1,1,,,0\n2,1,,,0", "for 3 players.* 2 player rows"),
        (NAMED.partition("\n")[2], "no header"),
        (NAMED.replace("Cy", "ann"), "'Ann', 'Bo', 'ann'.*a name of its own"),
        (NAMED.replace("Cy", ""), "'Ann', 'Bo', ''"),
        (NAMED.replace("BW", "WB"), "repeats WB and lacks BW"),
        (NAMED.replace("BW", "BX"), "colours 'W, B', but lacks BW"),
        (NAMED.replace("Black", "blue"), "black, blue cannot all be B"),
        (NAMED.replace("Black", "red"), "row 3, column WB holds 'red'"),
        (NAMED.replace("WW,WB,BW,BB", "00,01,10,11"), "in the header too"),
        ("player WW WB BW BB\nAnn B - - W", "commas, semicolons or tabs"),
        ("Joueur;BB;BN;NB;NV\nA;;;;\nB;;;;\nC;;;;", "colours 'B, N', but lacks NN"),
        ("Joueur;BB;BN;NB\nA;;;\nB;;;\nC;;;", "lacks NN"),
        ("player,RR,RG,GR,GG,RB,BR,BB,GB\nA,,,,,,,,\nB,,,,,,,,\nC,,,,,,,,", "lacks BG"),
        ("Name,0,1,2,2\nAnn,1,0,,\nBo,,,,\nCy,,,,", "no header"),
        (
            "A,1,B,,,W\nA,2,B,,,W\nA,3,B,,,W\ngroup,player,WW,WB,BW,BB\nC,1,,,,\nC,2,,,,",
            "row 1 has guesses",
        ),
        (NAMED.replace("BB", "BB,Notes").replace("white", 'white,"late'), "row 2 opens a quot"),
        (NAMED.replace("Black", "1"), "row 3, column WB holds '1'"),
        (NAMED.replace("black", "blanc"), "holds 'blanc'"),
        (NAMED.replace("pass", "x").replace("*", "y"), "row 2, .*'x'.*row 4, .*'y'.*--pass x y"),
        (NAMED.replace("pass", "x").replace("*,", ""), "row 4 has 3 cells.*row 2, .*'x'"),
        ("player,red,blue,cyan\nAnn,red,,\nBo,,,", "'cyan' may or may not.*--colours 3"),
        ("Team,Name,W,B\nOwls,Ann,W,\n,Bo,,", "two players need the heading player"),
        ("Ann,1,,,0\nBo,1,,,0\nCy,1,,,0", "no header"),
        ("Ann,,,B,W\nBo,,,B,W\nCy,,,B,W", "no header"),
        ("player,0\n1,0", "lone player.*--colours"),
        ("00\n01\n02\n10\n20", "--colours 3"),
        ("0\n1\n2\n1120\n1121", "--colours 3"),
        ("Player,Ann,Bo,Cy\nWW,B,B,B\nWB,,,\nBW,,,\nBB,W,W,W", "rows must be players"),
        ("Vu;A;B;C\n00;1;1;1\n01;;;\n10;;;\n11;0;0;0", "rows must be players"),
        (NAMED + "Di,,,,\nEd,,,,\nFlo,,,,\n", "name each group in a column"),
        ("group," + NAMED.replace("\n", "\nx,", 2).replace("Cy", "y,Cy"), "holds 2 groups"),
        ("0000\n0001\n111O\n1111", "row 3 holds '111O'"),
        ("0000\n0001\n111\n1111", "'111' has 3 hats"),
        ("0000\n0001\n1111", "losing set for 4 players.*hats 0110"),
        ("0, 1, 2, 3", "may be for more players"),
        ('{"players": 4}', "no list of configurations"),
        ("player,B,P\nAnn,P,p\nBo,p,B", "row 2, column P holds 'p'"),
        (NAMED + NAMED.partition("\n")[2], "6 player rows.*name each group"),
        ("player,black,blue\nAnn,b,\nBo,,", "holds 'b'"),
        ("player,pink,blue\nAnn,p,\nBo,,", "holds 'p'"),
    ],
)
def test_an_ambiguous_file_names_its_row(read, text, reason):
    with pytest.raises(ValueError, match=reason):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "0001\n0110\n1000\n1111\n",
        "1\n110\n1000\n1111\n",  # a spreadsheet drops the zeros
        "A code of 4 words\n# length 4\nword\n'0001\n'0110\n\n'1000\n'1111  # the last\n",
        "0 0 0 1\n0 1 1 0\n1 0 0 0\n1 1 1 1\n",
        "0;0;0;1\n0;1;1;0\n1;0;0;0\n1;1;1;1\n",
        "0001 0110\n1000 1111",
        "{1, 6, 8, 15}",
        "C = {1, 6,\n 8, 15}",
        "[1,6,8,15]",
        "{15, 8, 1, 6}",
        "a,b,c,d\n0,0,0,1\n0,1,1,0\n1,0,0,0\n1,1,1,1\n",
        "[ [ 0 0 0 1 ], [ 0 1 1 0 ], [ 1 0 0 0 ],\n  [ 1 1 1 1 ] ]",
        '{"set": [[0, 0, 0, 1], [0, 1, 1, 0], [1, 0, 0, 0], [1, 1, 1, 1]]}',
        "```\n1.0\n6.000000000000000000e+00\n8\n1.5e+01\n```",
        "1\n6\n8\n15\n15\n",
        '["0001", "0110", "1000", "1111"]',
        '{"about": "hats, 0, 1", "players": 4, "set": [1, 6, 8, 15]}',
        '{"win": "3/4", "adequate_set": [1, 6, 8, 15]}',
    ],
)
def test_a_losing_set_is_a_strategy_too(read, text):
    assert read(text) == HatGame(4).matrix([1, 6, 8, 15])


@pytest.mark.parametrize(
    ("header", "rows", "word"),
    [
        ("BB;BP;PB;PP", ["P;passo;passo;B"] * 3, "passo"),
        ("BB;BP;PB;PP", ["preto;passo;passo;branco"] * 3, "passo"),
        ("BB;BP;PB;PP", ["branco;branco;branco;branco", "passo;passo;;", ";;;"], "passo"),
        ("BB;BN;NB;NN", ["N;nada;;B"] * 3, "nada"),
        ("BB;BN;NB;NN", ["blanco;nada;nada;blanco"] * 3, "nada"),
        ("WW;WS;SW;SS", ["schwarz;weiter;;weiß"] * 3, "weiter"),
        ("00;01;10;11", ["1;passe;passe;0"] * 3, "passe"),
    ],
)
def test_a_word_that_may_be_a_pass_is_not_taken_for_a_colour(read, tmp_path, header, rows, word):
    text = f"Nome;{header}\n" + "".join(f"{n};{row}\n" for n, row in enumerate(rows, 1))
    with pytest.raises(ValueError, match=f"'{word}'.*--pass"):
        read(text)
    (path := tmp_path / "plan.csv").write_text(text, "utf-8")
    assert read_strategy(path, passes=[word.upper()]) == read(text.replace(word, ""))


def test_an_unknown_word_is_never_taken_for_a_colour(read):
    with pytest.raises(ValueError, match="'czarny'.*'biały'.*--pass"):
        read("Gracz;BB;BC;CB;CC\nAla;czarny;C;;biały\nOla;C;czarny;;B\nEla;*;;;b\n")


@pytest.mark.parametrize(
    "header",
    ["player,W,B", "Name,W,B", ",white,black", "Joueur,I see W,I see B", "player,W,B,Remarks"]
    + ["player,white,black,Notes", "player,warm,bitter", "Name,warm,bitter"],
)
def test_two_players(read, header):
    assert read(f"{header}\nAnn,B,W\nBo,,W").rows == ((1, 0), (None, 0))


def test_p_of_makes_the_order_of_the_columns_irrelevant(tmp_path):
    (path := tmp_path / "plan.csv").write_text(NAMED)
    assert read_strategy(path, p_of="white").rows == ROWS
    assert read_strategy(path, p_of="b").rows[0] == (1, None, 0, 0)


def test_a_sure_colour_needs_no_pass_beside_it_but_one_of_two_with_an_initial_is_refused(read):
    assert read("player,W,B\nAnn,white,W\nBo,black,white").rows == ((0, 0), (1, 0))
    with pytest.raises(ValueError, match="holds 'blue'"):
        read("player,B,L\nAnn,blue,blue\nBo,,")


def test_the_first_sight_gives_colour_0(tmp_path):
    (path := tmp_path / "two.csv").write_text("player,Pink,Grey\nAnn,grey,pass\nBo,,pink\n")
    matrix, players, colours = read_plans(path, Stated())[""]
    assert (matrix.rows, players, colours) == (
        ((1, None), (None, 0)),
        ("Ann", "Bo"),
        ("Pink", "Grey"),
    )


@pytest.mark.parametrize(("players", "colours", "kept"), [(3, 2, 2), (5, 2, 3), (3, 3, 2)])
def test_a_file_that_may_have_lost_its_last_rows_is_refused(read, players, colours, kept):
    cells = HatGame(players, colours=colours).solve().matrix.cells()
    with pytest.raises(ValueError, match=f"{players} players and {colours} colours with a row"):
        read("\n".join(map(",".join, cells[: kept + 1])))


@pytest.mark.parametrize(("players", "colours"), [(2, 4), (2, 9), (3, 4)])
def test_a_saved_matrix_is_never_taken_for_one_that_lost_a_row(read, players, colours):
    matrix = HatGame(players, colours=colours).solve(1e-9).matrix
    assert read("\n".join(map(",".join, matrix.cells()))) == matrix


def test_a_guess_of_a_third_colour_settles_the_game(read):
    assert read("player,0,1,2,3\n1,1,,,0\n2,3,,,0").cube.colours == 4


def test_the_suffix_decides_what_is_saved(tmp_path):
    matrix = HatGame(3).matrix([0, 1, 7])
    matrix.save(tmp_path / "m.tex")
    assert (tmp_path / "m.tex").read_text() == latex(matrix)
    matrix.save(tmp_path / "m.TSV")
    assert (tmp_path / "m.TSV").read_text() == CLEAN.replace(",", "\t")
    with pytest.warns(UserWarning, match="m.xlsx holds CSV text"):
        matrix.save(tmp_path / "m.xlsx")
    assert read_strategy(tmp_path / "m.xlsx") == matrix


def test_a_matrix_reads_the_hats_seen_and_never_their_labels():
    matrix = HatGame(3).matrix([0, 7])
    for seen in [1, 1], pd.Series([1, 1]), pd.DataFrame([[1, 1]]):
        assert matrix(1, seen) == 0
    for seen in {0: 1, 1: 1}, {0, 1}, (0.5, 1), "11":
        with pytest.raises(ValueError):
            matrix(1, seen)
    with pytest.raises(ValueError, match="configuration = 8"):
        matrix.guesses(8)


@settings(max_examples=400)
@given(
    st.sampled_from([CLEAN, NAMED]),
    st.integers(0, len(NAMED)),
    st.integers(0, 9),
    st.text("01239,;\t\n\"*p .#|'éWB", max_size=6) | st.text(max_size=4),
)
def test_any_damage_gives_a_matrix_or_a_one_line_error(read, text, at, cut, noise):
    try:
        matrix = read(text[:at] + noise + text[at + cut :])
    except ValueError as error:
        assert "strategy.csv" in str(error) and "\n" not in str(error)
    else:
        assert 0 <= HatGame(matrix.cube.players, colours=matrix.cube.colours).score(matrix) <= 1
