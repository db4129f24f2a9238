"""One-sentence papers that calcine a material, labelled with the synthesis schema."""

from tests.projects import document

HEATED = "{} was calcined at {} °C."


def heating(material, degrees):
    numbers = [(str(degrees), "Number"), ("°C", "Condition-Unit")]
    return [(material, "Material"), ("calcined", "Operation"), *numbers]


def links(material, degrees):
    return [
        ("calcined", material, "Participant_Material"),
        (str(degrees), "°C", "Number_Of"),
        ("°C", "calcined", "Condition_Of"),
    ]


def heated(name, material, degrees):
    labels = heating(material, degrees), links(material, degrees)
    return document(
        name, HEATED.format(material, degrees), *labels, meta={"doi": f"10.1000/{name}"}
    )
