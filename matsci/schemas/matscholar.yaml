# The type names are those of the Matscholar corpus (Weston et al. 2019).
spans:
  - name: MAT
    role: material
    definition: An inorganic solid or alloy, by formula or by name.
    examples: [SrTiO3, gallium nitride, Ti-6Al-4V]
  - name: SPL
    role: other
    definition: A crystal structure, phase or symmetry label.
    examples: [wurtzite, orthorhombic, P63/mmc]
  - name: DSC
    role: other
    definition: The form or shape of a sample.
    examples: [thin film, single crystal, nanosheets]
  - name: PRO
    role: property
    definition: A quality or behaviour of a material that can be measured or calculated.
    examples: [band gap, yield strength, ferroelectric]
  - name: APL
    role: other
    definition: A device or use that a material serves.
    examples: [solar cells, thermal barrier coatings, anode]
  - name: SMT
    role: other
    definition: A way of making or processing a material.
    examples: [arc melting, atomic layer deposition, quenching]
  - name: CMT
    role: other
    definition: An experimental or computational way of studying a material.
    examples: [Raman spectroscopy, nanoindentation, DFT]
