# The type names are those of the SOFC-Exp corpus (Friedrich et al. 2020).
spans:
  - name: experiment_evoking_word
    role: operation
    definition: The word that signals a test or measurement on a fuel cell.
    examples: [delivered, measured, reached]
  - name: anode_material
    role: material
    definition: What the fuel electrode is made of.
    examples: [Ni–YSZ, Sr2MgMoO6]
  - name: cathode_material
    role: material
    definition: What the air electrode is made of.
    examples: [LSCF, La0.8Sr0.2MnO3]
  - name: electrolyte_material
    role: material
    definition: What the ion-conducting layer is made of.
    examples: [YSZ, gadolinium-doped ceria]
  - name: interlayer_material
    role: material
    definition: What a buffer or barrier layer is made of.
    examples: [GDC, Sm0.2Ce0.8O1.9]
  - name: support_material
    role: material
    definition: What the layer that carries the cell is made of.
    examples: [porous steel, anodic alumina]
  - name: fuel_used
    role: material
    definition: The fuel fed to the cell.
    examples: [humidified H2, methane]
  - name: device
    role: other
    definition: The kind of cell or stack tested.
    examples: [SOFC, symmetrical cell]
  - name: working_temperature
    role: value
    definition: The temperature at which the cell runs, with its unit.
    examples: [650 °C, 773–973 K]
  - name: power_density
    role: value
    definition: The power given per area, with its unit.
    examples: [1.1 W cm⁻², 420 mW/cm²]
  - name: current_density
    role: value
    definition: The current drawn per area, with its unit.
    examples: [0.5 A cm⁻², 300 mA/cm²]
  - name: open_circuit_voltage
    role: value
    definition: The voltage when no current flows, with its unit.
    examples: [1.08 V, about 0.9 V]
  - name: voltage
    role: value
    definition: The voltage under load, with its unit.
    examples: [0.7 V, 800 mV]
  - name: resistance
    role: value
    definition: An ohmic, polarisation or area-specific resistance, with its unit.
    examples: [0.12 Ω cm², 3 Ω]
  - name: conductivity
    role: value
    definition: An ionic or electronic conductivity, with its unit.
    examples: [0.03 S cm⁻¹, 250 S/cm]
  - name: degradation_rate
    role: value
    definition: How fast performance falls, with its unit.
    examples: [0.8% per 1000 h, 12 mV/kh]
  - name: time_of_operation
    role: value
    definition: How long the cell ran, with its unit.
    examples: [500 h, 30 days]
  - name: thickness
    role: value
    definition: How thick a layer is, with its unit.
    examples: [10 µm, 200 nm]
  - name: interconnect_material
    role: material
    definition: What the link between cells is made of.
    examples: [ferritic steel, doped LaCrO3]
