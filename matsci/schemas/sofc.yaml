# The type names are those of the SOFC-Exp corpus (Friedrich et al. 2020).
spans:
  - name: EXPERIMENT
    role: operation
    definition: The word that signals a test or measurement on a fuel cell.
    examples: [delivered, measured, reached]
  - name: MATERIAL
    role: material
    definition: A substance in the cell, or its fuel.
    examples: [YSZ, La0.6Sr0.4CoO3, hydrogen]
  - name: VALUE
    role: value
    definition: A number or range together with its unit.
    examples: [650 °C, 1.1 W cm⁻², above 1 V]
  - name: DEVICE
    role: other
    definition: The kind of cell or stack.
    examples: [SOFC, single cell]
relations:
  - name: anode_material
    definition: From an experiment to what the fuel electrode is made of.
    examples: [tested → Ni–YSZ, operated → Sr2MgMoO6]
    heads: [EXPERIMENT]
    tails: [MATERIAL]
  - name: cathode_material
    definition: From an experiment to what the air electrode is made of.
    examples: [tested → LSCF, operated → La0.8Sr0.2MnO3]
    heads: [EXPERIMENT]
    tails: [MATERIAL]
  - name: electrolyte_material
    definition: From an experiment to what the ion-conducting layer is made of.
    examples: [tested → YSZ, operated → gadolinium-doped ceria]
    heads: [EXPERIMENT]
    tails: [MATERIAL]
  - name: interlayer_material
    definition: From an experiment to what a buffer or barrier layer is made of.
    examples: [tested → GDC, operated → Sm0.2Ce0.8O1.9]
    heads: [EXPERIMENT]
    tails: [MATERIAL]
  - name: support_material
    definition: From an experiment to what the layer that carries the cell is made of.
    examples: [tested → porous steel, operated → anodic alumina]
    heads: [EXPERIMENT]
    tails: [MATERIAL]
  - name: fuel_used
    definition: From an experiment to the fuel fed to the cell.
    examples: [tested → humidified H2, operated → methane]
    heads: [EXPERIMENT]
    tails: [MATERIAL]
  - name: device
    definition: From an experiment to the kind of cell or stack tested.
    examples: [tested → SOFC, operated → symmetrical cell]
    heads: [EXPERIMENT]
    tails: [DEVICE]
  - name: working_temperature
    definition: From an experiment to the temperature at which the cell runs.
    examples: [tested → 650 °C, operated → 773–973 K]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: power_density
    definition: From an experiment to the power given per area.
    examples: [tested → 1.1 W cm⁻², gave → 420 mW/cm²]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: current_density
    definition: From an experiment to the current drawn per area.
    examples: [tested → 0.5 A cm⁻², gave → 300 mA/cm²]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: open_circuit_voltage
    definition: From an experiment to the voltage when no current flows.
    examples: [tested → 1.08 V, gave → about 0.9 V]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: voltage
    definition: From an experiment to the voltage under load.
    examples: [tested → 0.7 V, gave → 800 mV]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: resistance
    definition: From an experiment to an ohmic, polarisation or area-specific resistance.
    examples: [tested → 0.12 Ω cm², gave → 3 Ω]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: conductivity
    definition: From an experiment to an ionic or electronic conductivity.
    examples: [tested → 0.03 S cm⁻¹, gave → 250 S/cm]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: degradation_rate
    definition: From an experiment to how fast performance falls.
    examples: [tested → 0.8% per 1000 h, gave → 12 mV/kh]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: time_of_operation
    definition: From an experiment to how long the cell ran.
    examples: [tested → 500 h, operated → 30 days]
    heads: [EXPERIMENT]
    tails: [VALUE]
  - name: thickness
    definition: From a layer's material to its thickness.
    examples: [YSZ → 10 µm, GDC → 200 nm]
    heads: [MATERIAL, DEVICE]
    tails: [VALUE]
  - name: coreference
    role: alias
    definition: From a mention to an earlier mention of the same thing.
    examples: [LSM → La0.8Sr0.2MnO3, cell → SOFC]
    heads: [MATERIAL, DEVICE, VALUE]
    tails: [MATERIAL, DEVICE, VALUE]
  - name: same_experiment
    definition: Between two words that signal one and the same experiment.
    examples: [tested → delivered, operated → showed]
    heads: [EXPERIMENT]
    tails: [EXPERIMENT]
  - name: experiment_variation
    definition: From an experiment to one that differs from it in a few settings.
    examples: [rose → measured, fell → reached]
    heads: [EXPERIMENT]
    tails: [EXPERIMENT]
