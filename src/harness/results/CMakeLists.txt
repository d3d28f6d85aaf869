target_sources(ridgebench_harness PRIVATE
               csv.c csv_parse.c meta.c output.c reader.c resume.c rivals.c row.c summary.c table.c
               terminal.c)
