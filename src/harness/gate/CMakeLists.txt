target_sources(ridgebench_harness PRIVATE rounds.c sampler.c sequence.c side.c)
