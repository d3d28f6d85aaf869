# A first look: short samples on every core, and no ceilings.
time: 10ms
ceilings: off
