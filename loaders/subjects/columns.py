"""What a subject's columns, and the labels on its page, are usually called."""

from __future__ import annotations

from ..columns import Aliases

GRADES = tuple(f"grade_{letter}" for letter in "abcdef")
TEXTS = ("description", "objectives", "outcomes", "syllabus")


def _of_subject(*nouns: str) -> tuple[str, ...]:
    return tuple(f"{owner} {noun}" for noun in nouns for owner in ("subject", "course", "module", "unit"))


_TWINNED: Aliases = {
    "name": ("F_PREDM_NAZEV", "name", "title", *_of_subject("name", "title"), "název", "název předmětu"),
    "description": (
        *(
            "description",
            *_of_subject("description"),
            "summary",
            "abstract",
            "annotation",
            "overview",
            "text",
        ),
        *("popis", "popis předmětu", "anotace"),
    ),
    "objectives": (
        *("F_PREDM_CILEPREDMETU", "objectives", *_of_subject("objectives", "aims"), "learning objectives"),
        *("aims", "goals", "cíle", "cíle předmětu", "cíl předmětu"),
    ),
    "outcomes": ("F_PREDM_VYSTUPYZUCENI", "learning outcomes", "outcomes", "výstupy z učení", "výstupy"),
    "syllabus": (
        *("F_PREDM_OSNOVA", "syllabus", "outline", *_of_subject("outline", "content"), "contents", "content"),
        *("topics", "osnova", "osnova předmětu", "sylabus", "obsah"),
    ),
}

ALIASES: Aliases = {
    "code": (
        *("F_PREDM_KOD", "F_PREDM_KOD_BEZ_FAK", "code", *_of_subject("code", "id", "number")),
        *("kód", "kód předmětu", "zkratka", "id", "course", "subject", "předmět"),
    ),
    "faculty": ("F_PREDM_FAKULTA", "faculty", "fakulta"),
    **_TWINNED,
    **{
        f"{role}_en": tuple(
            f"{name} {mark}" for name in names for mark in ("angl", "en", "english", "anglicky")
        )
        for role, names in _TWINNED.items()
    },
    "department": (
        *("F_PREDM_GARANTNI_ODDELENI", "department", "dept", "department name", "institute"),
        *("katedra", "ústav", "pracoviště", "oddělení", "garantní oddělení"),
    ),
    "level": (
        *("F_PREDM_TYP_STUDIA", "level", *_of_subject("level"), "type of study", "study level", "degree"),
        *("úroveň", "typ studia", "stupeň studia", "stupeň"),
    ),
    "credits": ("F_PREDM_KREDITY", "credits", "credit", "ects", "ects credits", "kredity", "počet kreditů"),
    "language": ("F_PREDM_VYUC_JAZYK", "language", "language of instruction", "jazyk", "vyučovací jazyk"),
    "teachers": (
        *("F_PREDM_UCITELE", "teachers", "teacher", "instructors", "instructor", "lecturers", "lecturer"),
        *("taught by", "staff", "professors", "professor", "vyučující", "učitelé", "učitel", "přednášející"),
    ),
    "supervisors": (
        *("F_PREDM_GARANT", "supervisors", "supervisor", "guarantors", "guarantor", "guaranteed by"),
        *("coordinator", *_of_subject("coordinator"), "garant", "garanti", "garance", "garant předmětu"),
    ),
    "fields": (
        *("F_PREDM_OBORY", "fields of study", "field of study", "fields", "field", "study fields"),
        *(
            "programmes",
            "programs",
            "programme",
            "program",
            "mateřské obory",
            "obory",
            "obor",
            "studijní obory",
        ),
        *("mateřské obory/plány", "fields of study the course is directly associated with"),
        "fields of study/plans the course is directly associated with",
    ),
    "field_constraints": (
        *(
            "field constraint",
            "field restrictions",
            "restricted to",
            "restrictions",
            "omezení",
            "omezení oborů",
        ),
        *("omezení zápisu", "omezení zápisu do předmětu", "course enrolment limitations"),
        *("course enrollment limitations", "enrolment limitations", "enrollment limitations"),
    ),
    "prerequisites": (
        *("F_PREDM_PREDPOKLADY", "prerequisites", "prerequisite", "prereqs", "prereq", "requires"),
        *("requirements", "předpoklady", "prerekvizity"),
    ),
    "exclusions": (
        *("exclusion", "excludes", "bans", "banned", "banned subjects", "antirequisites", "antirequisite"),
        *(
            "incompatible",
            "neslučitelnost",
            "neslučitelné předměty",
            "vylučující předměty",
            "zakázané předměty",
        ),
    ),
    "literature": (
        *("F_PREDM_SYLLIT", "literature", "books", "textbooks", "textbook", "reading list", "readings"),
        *("reading", "bibliography", "references", "literatura", "doporučená literatura"),
    ),
    "follow_ups": (
        *(
            "F_PREDM_NAVAZUJICI",
            "follow-up courses",
            "follow-up subjects",
            "navazující",
            "navazující předměty",
        ),
    ),
    **{
        role: (f"F_PREDM_POCET_HODN_{role[-1]}", role, f"grades {role[-1]}", f"známka {role[-1]}", role[-1])
        for role in GRADES
    },
}
