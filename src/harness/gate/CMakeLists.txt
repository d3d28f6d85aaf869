target_sources(ridgebench_harness PRIVATE rounds.c sampler.c scatter.c sequence.c side.c)
