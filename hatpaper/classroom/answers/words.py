"""The words for "answer", "solution" and "key", which put a cell in doubt."""

import re

# A line to a language. Case does not matter, and any word may end in s.
_LISTED = """
    answer, solution, key, ans, sol, soln, spoiler, mark scheme, marking scheme, teaching note,
        teacher note, instructor note, tutor note, teacher only, instructor only, tutor only,
        for teachers,
    réponse, reponse, corrigé, corrige, correction,
    solución, solucion, soluciones, respuesta,
    solução, solucao, soluções, solucoes, resolução, resolucao, resoluções, resposta, gabarito,
    soluzione, soluzioni, risposta, risposte,
    lösung, loesung, losung, lösungen, loesungen, losungen, lösungsweg, loesungsweg,
        lösungsvorschlag, loesungsvorschlag, musterlösung, musterloesung, musterlösungen,
        musterloesungen, antwort, antworten,
    oplossing, oplossingen, antwoord, antwoorden, uitwerking, uitwerkingen,
    lösning, løsning, svar, facit, fasit,
    ratkaisu, vastaus,
    rozwiązanie, rozwiązania, odpowiedź, odpowiedzi,
    řešení,
    megoldás,
    çözüm, cevap,
    решение, решения, ответ, ответы, відповідь,
    λύση, απάντηση,
    解, 答,
    정답, 해답, 풀이,
    الحل,
    פתרון,
    उत्तर
"""
_UNSPACED = "解答", "答案", "答え"  # found inside a run of letters too

# The only other words that a plain label may have: "Worked solution to exercise 2".
_QUALIFIERS = """
    the my our an model sample example worked suggested possible full correct final short reference
    official expected alternative hidden and hint hints teacher teachers instructor instructors
    click here to for show see reveal view la le un une die voir ver
"""
_TASKS = """
    exercise exercises exercice exercices question questions problem problems problema problemas
    task tasks part puzzle ex aufgabe aufgaben frage ejercicio ejercicios pregunta questão esercizio
    opgave задача
"""
QUALIFIERS, TASKS = set(_QUALIFIERS.split()), set(_TASKS.split())
LINKS = {"to", "for", "of", "zu", "zum", "zur", "de", "del", "do", "da", "à", "al", "van"}
# After "Answer", these make it an order: "Answer all of these:".
_INSTRUCTIONS = "the these this all any each every both one two in with true yes question questions"
INSTRUCTIONS = set(_INSTRUCTIONS.split())

_SPACE = "(?:['’]?s|s['’])?[ -]"  # as in "teacher's note" and "instructor-only"
_SPACED = "|".join(word.strip().replace(" ", _SPACE) for word in _LISTED.split(","))
WORD = re.compile(rf"{'|'.join(_UNSPACED)}|(?<![^\W\d_])(?:{_SPACED})s?(?![^\W\d_])", re.IGNORECASE)
_IN_A_NAME = re.compile(r"answer|(?<!\bre)solution|\bkey|^\W*(teacher|instructor)s?\W*$")


def names_an_answer(name: str) -> bool:
    """Whether a tag, a class or an id has such a word: `Q1_key` has, and `monkey` has not."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\d_]", " ", name).lower()
    return bool(WORD.search(spaced) or _IN_A_NAME.search(spaced))
