"""The energy of a water molecule by GPAW, with plane waves and with atomic orbitals."""

import importlib

build, gpaw = map(importlib.import_module, ["ase.build", "gpaw"])
for options in [{"mode": gpaw.PW(250)}, {"mode": "lcao", "basis": "dzp", "h": 0.25}]:
    water = build.molecule("H2O", vacuum=2.5)
    water.calc = gpaw.GPAW(txt=None, convergence={"density": 1e-7}, **options)
    print("result", water.get_potential_energy())
