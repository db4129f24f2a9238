"""The quantities that are read, each with its SI unit.

A unit of any other dimension is left unread. It is far more often a slip, such as "mA cm2" for
"mA cm⁻²", than a quantity that is missing here.
"""

import math

SI_UNITS = {
    "temperature": "K",
    "time": "s",
    "mass": "kg",
    "amount of substance": "mol",
    "length": "m",
    "area": "m^2",
    "volume": "m^3",
    "pressure": "Pa",
    "energy": "J",
    "power": "W",
    "force": "N",
    "frequency": "1/s",
    "speed": "m/s",
    "temperature rate": "K/s",
    "concentration": "mol/m^3",
    "molality": "mol/kg",
    "mass per volume": "kg/m^3",
    "mass per area": "kg/m^2",
    "molar mass": "kg/mol",
    "molar volume": "m^3/mol",
    "molar energy": "J/mol",
    "molar heat capacity": "J/(mol K)",
    "specific area": "m^2/kg",
    "specific volume": "m^3/kg",
    "specific energy": "J/kg",
    "specific power": "W/kg",
    "specific heat capacity": "J/(kg K)",
    "specific capacity": "C/kg",
    "specific current": "A/kg",
    "specific capacitance": "F/kg",
    "specific rate": "mol/(kg s)",
    "specific volume flow": "m^3/(kg s)",
    "volume flow": "m^3/s",
    "mass flow": "kg/s",
    "molar flow": "mol/s",
    "molar flux": "mol/(m^2 s)",
    "diffusivity": "m^2/s",
    "viscosity": "Pa s",
    "energy per area": "J/m^2",
    "power density": "W/m^2",
    "thermal conductivity": "W/(m K)",
    "power factor": "W/(m K^2)",
    "Seebeck coefficient": "V/K",
    "per temperature": "1/K",
    "per length": "1/m",
    "per area": "1/m^2",
    "per volume": "1/m^3",
    "voltage": "V",
    "voltage rate": "V/s",
    "electric field": "V/m",
    "current": "A",
    "current density": "A/m^2",
    "charge": "C",
    "charge per area": "C/m^2",
    "charge per volume": "C/m^3",
    "piezoelectric coefficient": "C/N",
    "resistance": "ohm",
    "resistivity": "ohm m",
    "area-specific resistance": "ohm m^2",
    "area-specific resistance rate": "ohm m^2/s",
    "conductance": "S",
    "conductivity": "S/m",
    "mobility": "m^2/(V s)",
    "capacitance": "F",
    "capacitance per area": "F/m^2",
    "capacitance per volume": "F/m^3",
    "magnetic flux density": "T",
    "magnetic field": "A/m",
    "specific magnetisation": "A m^2/kg",
    "fracture toughness": "Pa m^0.5",
}

_BY_MASS = r"(?:wt|weight|mass|w ?[/:] ?w|m/m)"
_BY_VOLUME = r"(?:vol|volume|v ?[/:] ?v)"
_BY_AMOUNT = r"(?:mole?|molar|at|atom|atomic)"


def _share(basis: str) -> str:
    return rf"{basis}[. -]*%|% ?\(?(?:by |in )?(?!at$){basis}\.?\)?"


def _ratio(basis: str) -> str:
    return rf"{basis} ratios?|(?:by|in) {basis}|(?=.*[/:]){basis}"


# Units that have no dimension to tell them by: spelling, quantity, SI unit and size.
NAMED_UNITS = (
    (_share(_BY_MASS), "mass fraction", "kg/kg", 0.01),
    (_share(_BY_VOLUME), "volume fraction", "m^3/m^3", 0.01),
    (_share(_BY_AMOUNT), "mole fraction", "mol/mol", 0.01),
    (r"% ?\(?w ?/ ?v\)?|w ?/ ?v ?%", "mass per volume", "kg/m^3", 10.0),
    (r"%", "fraction", "1", 0.01),
    (r"ppm|p\.p\.m\.?", "fraction", "1", 1e-6),
    (r"ppm ?(?:/ ?(?:K|°C)|(?:K|°C)-1)", "per temperature", "1/K", 1e-6),
    (r"mV(?: ?/ ?dec(?:ade)?| ?dec(?:ade)?-1| per decade)", "Tafel slope", "V", 0.001),
    (r"arc degrees", "angle", "rad", math.pi / 180),
    (r"(?-i:Mw)", "molar mass", "kg/mol", 0.001),
    (r"ppb", "fraction", "1", 1e-9),
    (r"(?:mole?|molar) fraction", "mole fraction", "mol/mol", 1.0),
    (_ratio(_BY_MASS), "mass ratio", "kg/kg", 1.0),
    (_ratio(_BY_VOLUME) + "|v/v ratio", "volume ratio", "m^3/m^3", 1.0),
    (_ratio(_BY_AMOUNT) + r"|eq(?:uiv(?:alents?)?)?\.?", "molar ratio", "mol/mol", 1.0),
    (r"(?:[a-z-]+ ){0,3}ratios?", "ratio", "1", 1.0),
    (r"ph(?: values?)?", "pH", "pH", 1.0),
    (r"times?|(?:[a-z]+ )?cycles?", "count", "1", 1.0),
    (r"rpm|r\.p\.m\.?|r(?:ev)?(?:/min| min-1)", "rotation speed", "1/s", 1 / 60),
    (r"(?:Ω|ohms?)(?: ?/ ?(?:sq\.?|square|□)| sq-1)", "sheet resistance", "ohm", 1.0),
)
