# The type names are those of the Materials Science Procedural Text corpus (Mysore et al. 2019).
spans:
  - name: Material
    role: material
    definition: A substance that takes part in the synthesis, or a word that stands for one.
    examples: [LiOH·H2O, ethanol, precipitate]
  - name: Operation
    role: operation
    definition: The word for one step that the chemist carries out.
    examples: [dissolved, calcined, centrifugation]
  - name: Number
    role: number
    definition: A value or a range, without its unit.
    examples: ['850', '0.25', 10–15]
  - name: Amount-Unit
    role: unit
    definition: The unit of a material's quantity, concentration or purity.
    examples: [mmol, wt%, molar ratio]
  - name: Condition-Unit
    role: unit
    definition: The unit of a step's temperature, time, pressure, speed or other setting.
    examples: [°C, h, rpm]
  - name: Material-Descriptor
    role: other
    definition: Words for the form, grade or state in which a material is used.
    examples: [anhydrous, aqueous, powder]
  - name: Condition-Misc
    role: value
    definition: A step's setting, given in words and not as a number with a unit.
    examples: [overnight, dropwise, room temperature]
  - name: Synthesis-Apparatus
    role: other
    definition: A vessel, tool or machine used to make the material.
    examples: [crucible, tube furnace, spin coater]
  - name: Nonrecipe-Material
    role: material
    definition: A substance or element that is mentioned but not handled in the procedure.
    examples: [Li (in “to offset Li loss”), 'Mn (in “Ni:Mn ratio”)']
  - name: Property-Misc
    role: other
    definition: A material's shape, function or other quality, given in words.
    examples: [nanowires, mesoporous, cathode]
  - name: Brand
    role: other
    definition: The supplier of a chemical, or the maker of a piece of equipment.
    examples: [Alfa Aesar, Retsch]
  - name: Apparatus-Descriptor
    role: other
    definition: Words for what a piece of equipment is made of, or what sort it is.
    examples: [platinum, PTFE-lined, three-neck]
  - name: Amount-Misc
    role: value
    definition: A quantity or purity, given in words.
    examples: [stoichiometric amounts, excess, a few drops]
  - name: Meta
    role: other
    definition: The name of the whole synthesis route.
    examples: [sol–gel method, solvothermal route, spray pyrolysis]
  - name: Property-Type
    role: property
    definition: The name of a material's measured quality.
    examples: [particle size, density, yield]
  - name: Property-Unit
    role: unit
    definition: The unit of a material's measured quality.
    examples: [nm, m² g⁻¹, mesh]
  - name: Condition-Type
    role: property
    definition: The name of a step's setting.
    examples: [ramp rate, base pressure, dwell time]
  - name: Apparatus-Unit
    role: unit
    definition: The unit of a piece of equipment's size or rating.
    examples: [mL (in “50 mL autoclave”), mm (in “13 mm die”)]
  - name: Apparatus-Property-Type
    role: property
    definition: The name of a piece of equipment's size or rating.
    examples: [inner diameter, pore size]
  - name: Characterization-Apparatus
    role: other
    definition: An instrument or technique used to examine the material, not to make it.
    examples: [diffractometer, SEM]
  - name: Reference
    role: other
    definition: A pointer to earlier work that the procedure follows.
    examples: ['[12]', ref. 7]
relations:
  - name: Next_Operation
    role: next
    definition: From a step to the step that follows it, also in the next sentence.
    examples: [washed → dried, ground → pressed]
    heads: [Operation]
    tails: [Operation]
  - name: Recipe_Precursor
    role: precursor
    definition: From a step to a starting material that supplies atoms to the product.
    examples: [dissolved → Zn(NO3)2, mixed → BaCO3]
    heads: [Operation]
    tails: [Material]
  - name: Recipe_Target
    role: product
    definition: From a step to the material that the whole procedure is meant to make.
    examples: [prepared → LiCoO2, obtain → BiVO4]
    heads: [Operation]
    tails: [Material]
  - name: Solvent_Material
    definition: From a step to the liquid used to dissolve, disperse or wash.
    examples: [dispersed → toluene, rinsed → acetone]
    heads: [Operation]
    tails: [Material]
  - name: Atmospheric_Material
    definition: From a step to the gas under which it is carried out.
    examples: [annealed → argon, sintered → air]
    heads: [Operation]
    tails: [Material]
  - name: Participant_Material
    definition: From a step to any other material that it acts on or gives.
    examples: [stirred → slurry, added → citric acid]
    heads: [Operation]
    tails: [Material, Nonrecipe-Material]
  - name: Number_Of
    definition: From a number to its unit.
    examples: [850 → °C, 2.5 → mmol]
    heads: [Number]
    tails: [Amount-Unit, Condition-Unit, Property-Unit, Apparatus-Unit]
  - name: Condition_Of
    definition: From a setting, or its unit, to the step that it applies to.
    examples: [°C → calcined, overnight → aged]
    heads: [Condition-Unit, Condition-Misc]
    tails: [Operation]
  - name: Amount_Of
    definition: From a quantity, or its unit, to the material measured out.
    examples: [mmol → urea, excess → Li2CO3]
    heads: [Amount-Unit, Amount-Misc]
    tails: [Material, Nonrecipe-Material]
  - name: Descriptor_Of
    definition: From describing words to their material or equipment.
    examples: [anhydrous → ethanol, platinum → crucible]
    heads: [Material-Descriptor, Apparatus-Descriptor]
    tails: [Material, Nonrecipe-Material, Synthesis-Apparatus, Characterization-Apparatus]
  - name: Property_Of
    definition: From a quality, or its unit, to the material that has it.
    examples: [nanowires → MnO2, nm → film]
    heads: [Property-Misc, Property-Unit]
    tails: [Material, Nonrecipe-Material]
  - name: Apparatus_Of
    definition: From a piece of equipment to the step in which it is used.
    examples: [tube furnace → annealed, mortar → ground]
    heads: [Synthesis-Apparatus, Characterization-Apparatus]
    tails: [Operation]
  - name: Apparatus_Attr_Of
    definition: From the unit of a size or rating to its equipment.
    examples: [mL → autoclave, mm → die]
    heads: [Apparatus-Unit]
    tails: [Synthesis-Apparatus, Characterization-Apparatus]
  - name: Brand_Of
    definition: From a supplier or maker to the chemical or equipment.
    examples: [Alfa Aesar → Nb2O5, Retsch → ball mill]
    heads: [Brand]
    tails: [Material, Nonrecipe-Material, Synthesis-Apparatus, Characterization-Apparatus]
  - name: Type_Of
    definition: From the name of a measured quality or setting to its unit.
    examples: [particle size → nm, ramp rate → °C/min]
    heads: [Property-Type, Condition-Type, Apparatus-Property-Type]
    tails: [Property-Unit, Condition-Unit, Apparatus-Unit]
  - name: Coref_Of
    role: alias
    definition: From an abbreviation or second name to the material that it stands for.
    examples: [PVP → polyvinylpyrrolidone, LLZO → Li7La3Zr2O12]
    heads: [Material, Nonrecipe-Material]
    tails: [Material, Nonrecipe-Material]
