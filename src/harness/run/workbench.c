#include "run/workbench.h"

#include <math.h>

bool workbench_form_team(workbench *bench, error *out) {
    return bench->team.threads == bench->job.threads ||
           (placement_choose(&bench->machine, &bench->options.pin, bench->job.threads, &bench->team,
                             out) &&
            team_start(&bench->machine, &bench->team, out));
}

contender *workbench_add_contender(workbench *bench, contender_key key) {
    contender *added = &bench->contenders[bench->contender_count++];
    *added = (contender){.backend = bench->backends[key.backend],
                         .request = {.problem = &bench->entry.problem,
                                     .threads = bench->team.threads,
                                     .isa = bench->options.isas[key.isa],
                                     .variant = key.variant,
                                     .caches = bench->team.caches,
                                     .cold = bench->job.cold,
                                     .pin_thread = team_pin_thread},
                         .result = {.key = key, .max_error = NAN}};
    return added;
}
