import pytest

from tests.glossary.extraction.pages import items, labels, links, read

AREAS = ("Optics", "Plasma Physics", "Quantum Information", "Biophysics")


@pytest.mark.parametrize(
    ("surface", "label"),
    [
        ("Ashworth School of Medicine", "medicine"),
        ("Ashworth School for Communication", "communication"),
        ("Rosalind Vane Business School", "business"),
        ("Halden Dental School", "dentistry"),
        ("Ivo and Mara Quill Department of Bioengineering", "bioengineering"),
        ("Anthropology, Department of", "anthropology"),
        ("Department of African American Studies", "African American studies"),
        ("Department of Middle Eastern Studies", "Middle Eastern studies"),
        ("COLLEGE OF ARTS &amp; SCIENCES", "arts and sciences"),
        ("College of Nursing at Eastport", "nursing"),
        ("3. Department of Geology (GEOL)", "geology"),
        ("Department of Civil, Mining and Ocean Engineering", "civil, mining and ocean engineering"),
        ("Fachbereich 08 – Physik", "Physik"),
        ("Applied Economics, Research Cluster", "applied economics"),
        ("Juristische Fakultät", "Rechtswissenschaft"),
    ],
)
def test_a_units_name_gives_its_field(surface, label):
    assert labels(links(surface)) == {label}


@pytest.mark.parametrize(
    "text",
    [
        "The Ashworth School",
        "Division of Student Affairs",
        "Marketing Division",
        "Faculty on film",
        "The City's Only Public Law School",
        "Mara Quill",
        "Prof. Ivo Tarn",
        "BSc Physics",
        "Applied Optics (MSc)",
        "Chemistry Building",
        "NeurIPS",
        "Journal of Fluid Mechanics",
        "Physics student wins prize",
        "Fighting the energy crisis",
        "Physics at Eastport",
        "Our research themes",
        "Pre-Medicine",
        "Department of Tissue Engineeri...",
        "Halden Optics Centre",
        "Asian American Cultural Center",
        "Halden Institute of Technology",
    ],
)
def test_what_is_no_field_is_left_out_even_among_fields(text):
    assert labels("<h2>Groups</h2>" + links(*AREAS, text)) == {area.lower() for area in AREAS}


def test_a_phrase_that_no_list_knows_is_found_among_fields_and_not_among_services():
    assert "skyrmion lattices" in labels("<h2>Research areas</h2>" + items(*AREAS, "Skyrmion Lattices"))
    assert labels("<h2>Visit</h2>" + items("Maps", "Skyrmion Lattices", "Opening hours", "Tickets")) == set()


def test_finance_is_a_field_among_departments_and_an_office_among_offices():
    assert "finance" in labels("<h1>Departments</h1>" + links("Finance", "Economics", "Statistics", "Accounting"))
    assert labels("<h1>Departments</h1>" + links("Finance", "Human Resources", "Payroll", "Marketing")) == set()
    assert labels("<nav><h2>For staff</h2>" + links("Finance", "Pensions", "Marketing") + "</nav>") == set()


def test_courses_and_their_contents_are_not_fields():
    rows = "".join(f"<tr><td>PHY {100 + number}<td>{area}" for number, area in enumerate(AREAS))
    assert (
        labels(f"<table>{rows}</table><h3>PHY 210. Waves</h3><p>Topics include acoustics, optics and lasers.") == set()
    )


def test_education_heads_either_departments_or_a_persons_degrees():
    assert "special education" in labels("<h2>Education</h2>" + links("Special Education", "Educational Psychology"))
    assert labels("<h2>Education</h2>" + items("Physics, Geology, Optics, 1999", "Chemistry, 2004")) == set()


def test_a_menu_can_be_the_only_list_of_departments():
    result = read("<nav><ul><li>Departments" + links("Chemistry", "Physics", "Geology") + "</ul></nav><p>Welcome")
    found = {(one.label, one.level, one.in_menu) for one in result.mentions if one.confidence > 0.5}
    assert found == {("chemistry", 1, True), ("physics", 1, True), ("geology", 1, True)}


def test_a_page_about_something_else_does_not_vouch_for_the_sites_menu():
    menu = "<nav>" + links("College of Law", "College of Science") + "</nav><p>Welcome"
    assert labels(menu, "Halden") == {"law", "science"}
    assert labels(menu, "Parking | Halden") == set()


def test_the_sites_own_name_counts_as_part_of_its_menus():
    result = read("<h2>Research areas</h2>" + items(*AREAS), "Research | Department of Physics")
    assert {one.label for one in result.mentions if one.in_menu} == {"physics"}


@pytest.mark.parametrize(
    ("interests", "found"),
    [
        ("glaciology, remote sensing and hydrology", {"glaciology", "remote sensing", "hydrology"}),
        ("genomics, and ecology and evolution", {"genomics", "ecology and evolution"}),
        ("ecology and evolution", {"ecology and evolution"}),
        ("robotics and machine learning", {"robotics", "machine learning"}),
        ("optics and parallel and distributed computing", {"optics", "parallel and distributed computing"}),
        ("mathematics and science education", {"mathematics and science education"}),
        ("the field of number theory, which she also teaches", {"number theory"}),
        ("virology, including viral evolution and vaccine design", {"virology", "viral evolution", "vaccine design"}),
    ],
)
def test_interests_in_prose_are_split_into_topics(interests, found):
    assert labels(f"<h1>Mara Quill</h1><p>Her research interests include {interests}.</p>") == found


def test_a_column_of_interests_is_split():
    table = (
        "<table><tr><th>Name<th>Research interests<tr><td>Ann<td>Robotics, Optics and Acoustics<tr><td>Bo<td>Algebra"
    )
    assert labels(table) == {"robotics", "optics", "acoustics", "algebra"}


def test_prose_names_departments_but_not_ministries():
    text = "<p>She joined the Department of Physics Spring Term. The U.S. Department of Agriculture funds her.</p>"
    assert {one.label for one in read(text).mentions} == {"physics"}
    assert labels("<p>We have three departments: Biology, Geology and Statistics.") == {
        "biology",
        "geology",
        "statistics",
    }


def test_terms_keep_their_language():
    german = read("<html lang=de><h1>Institut für Informatik</h1><h2>Arbeitsgruppen</h2>" + items("Computer Vision"))
    spanish = read("<html lang=es><h1>Departamento de Álgebra</h1>")
    assert {(one.label, one.language) for one in (*german.mentions, *spanish.mentions)} == {
        ("Informatik", "de"),
        ("computer vision", "en"),
        ("álgebra", "es"),
    }


def test_an_english_plural_is_not_taken_for_its_french_twin():
    result = read("<h1>Mara Quill</h1><h2>Research interests</h2>" + items("Diasporas", "Labor history", "Migration"))
    assert {one.label: one.language for one in result.mentions}["diasporas"] == "en"


def test_a_mention_carries_its_evidence():
    result = read(
        "<h1>Mara Quill</h1><h2>Research interests</h2><p>She came in May. Her research focuses on Fluid Dynamics.</p>"
    )
    (mention,) = result.mentions
    assert (mention.surface, mention.text) == ("Fluid Dynamics", "Fluid Dynamics")
    assert (mention.headings, mention.position) == (("Research interests",), 2)


def test_only_sentences_whose_subject_is_a_term_describe_it():
    text = "Glaciology is the study of ice in all its forms. Our building is next to the glaciology store."
    assert read(f"<h1>Department of Glaciology</h1><p>{text}").descriptions == (
        ("glaciology", "Glaciology is the study of ice in all its forms."),
    )
