# For comparing machines: one core and all of them, both cache modes, and a fixed time for each row.
#     ridgebench run evaluate --config evaluate -o %h.csv
threads: [1, all]
pin: spread
cache: both
time: 200ms
ceilings: full
