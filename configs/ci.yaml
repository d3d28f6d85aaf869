# For a build server: one thread, which a busy neighbour disturbs least; both kinds of data on every
# row; and nothing printed but failures.
threads: 1
data: both
ceilings: off
quiet: true
