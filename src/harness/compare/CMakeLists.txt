target_sources(ridgebench_harness PRIVATE
               comparison.c differences.c pairing.c statistics.c stored.c
               write_csv.c write_junit.c write_tables.c)
