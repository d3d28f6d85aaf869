target_sources(ridgebench_harness PRIVATE
               csv.c csv_parse.c log_mean.c meta.c output.c reader.c resume.c rivals.c row.c scores.c
               summary.c table.c terminal.c)
