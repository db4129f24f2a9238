# The type names are those of the ChEMU shared task on reactions in patents.
spans:
  - name: REACTION_STEP
    role: operation
    definition: The word for a step that helps turn the starting materials into the product.
    examples: [added, refluxed, afford]
  - name: WORKUP
    role: operation
    definition: The word for a step that isolates or purifies the product.
    examples: [extracted, filtered, concentrated]
  - name: STARTING_MATERIAL
    role: material
    definition: A compound that is used up and whose atoms end in the product.
    examples: [4-bromoanisole, phenylboronic acid]
  - name: REAGENT_CATALYST
    role: material
    definition: A compound that drives the reaction, such as a catalyst, acid or base.
    examples: [Pd(PPh3)4, triethylamine]
  - name: SOLVENT
    role: material
    definition: The liquid in which the reaction runs.
    examples: [THF, '1,4-dioxane']
  - name: REACTION_PRODUCT
    role: product
    definition: The compound that the reaction makes.
    examples: [4-methoxybiphenyl, title compound]
  - name: OTHER_COMPOUND
    role: material
    definition: Any other compound, such as one used in the work-up.
    examples: [brine, magnesium sulfate]
  - name: TEMPERATURE
    role: value
    definition: The temperature of a step.
    examples: [−78 °C, room temperature]
  - name: TIME
    role: value
    definition: How long a step lasts.
    examples: [45 min, overnight]
  - name: YIELD_PERCENT
    role: value
    definition: The yield as a percentage.
    examples: [82%, 64.5%]
  - name: YIELD_OTHER
    role: value
    definition: The yield as a mass or an amount of substance.
    examples: [1.3 g, 4.2 mmol]
  - name: EXAMPLE_LABEL
    role: other
    definition: The number or code that names a reaction in the patent.
    examples: [12 (in “Example 12”), 3b (in “Step 3b”)]
relations:
  - name: ARG1
    definition: From a step to a compound that it involves.
    examples: [added → triethylamine, washed → brine]
    heads: [REACTION_STEP, WORKUP]
    tails: [STARTING_MATERIAL, REAGENT_CATALYST, SOLVENT, REACTION_PRODUCT, OTHER_COMPOUND]
  - name: ARGM
    definition: From a step to its temperature, time or yield.
    examples: [stirred → 45 min, afford → 82%]
    heads: [REACTION_STEP, WORKUP]
    tails: [TEMPERATURE, TIME, YIELD_PERCENT, YIELD_OTHER]
