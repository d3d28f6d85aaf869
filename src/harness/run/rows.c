#include "run/rows.h"

#include <core/cost.h>
#include <core/names.h>
#include <math.h>
#include <string.h>

const char *cache_mode_name(bool cold) {
    return cold ? "cold" : "warm";
}

void rows_start(row_maker *maker, const run_plan *plan, const suite_entry *entry) {
    result_row *row = &maker->common;
    memset(maker->base_work, 0, sizeof maker->base_work);
    *row = row_empty();
    row->format = RESULTS_FORMAT;
    row->version = RIDGEBENCH_VERSION;
    row->host = plan->host;
    row->cpu = plan->machine.cpu_model;
    row->problem = entry->id;
    row->name = entry->name;
    if (entry->skip_reason) {
        return; /* it may have no valid tensors */
    }
    problem_dtype_text(&entry->problem, maker->dtype);
    problem_layout_text(&entry->problem, maker->layout);
    problem_shape_text(&entry->problem, maker->shape);
    row->op = op_name(entry->problem.op);
    row->alg = alg_name(entry->problem.alg);
    row->dir = dir_name(entry->problem.dir);
    row->dtype = maker->dtype;
    row->layout = maker->layout;
    row->shape = maker->shape;
    const cost work = problem_cost(&entry->problem);
    row->bytes = work.bytes;
    row->ops = work.ops;
    row->intensity = (double)work.ops / (double)work.bytes;
}

static void add_times(result_row *row, const sample_summary *time) {
    row->samples = time->count;
    row->median_us = 1e6 * time->median;
    row->min_us = 1e6 * time->min;
    row->mean_us = 1e6 * time->mean;
    row->max_us = 1e6 * time->max;
    row->ci_low_us = 1e6 * time->low;
    row->ci_high_us = 1e6 * time->high;
    row->gbps = 1e-9 * (double)row->bytes / time->median;
    row->gops = 1e-9 * (double)row->ops / time->median;
}

static void add_roof(result_row *row, const job_report *answer) {
    row->level = level_name(answer->level);
    if (answer->stream_seconds > 0) {
        const double compute_us = 1e6 * (double)row->ops / answer->peak_rate;
        row->stream_us = 1e6 * answer->stream_seconds;
        row->roof_us = fmax(row->stream_us, compute_us);
        row->roof_pct = 100 * row->roof_us / row->median_us;
        row->bound = compute_us > row->stream_us ? "compute" : "memory";
    }
}

/* Only of the pick: another variant's number may mean something else at another thread count. */
static void add_efficiency(row_maker *maker, const run_options *options, const job *task,
                           contender_key key, result_row *row) {
    if (options->thread_count_count < 2 || key.variant != 0) {
        return;
    }
    double *base = &maker->base_work[task->cold][key.backend][key.isa];
    const double work = row->median_us * task->threads;
    if (task->threads == options->thread_counts[0]) {
        *base = work;
    }
    if (*base > 0) {
        row->efficiency_pct = 100 * *base / work;
    }
}

result_row rows_make(row_maker *maker, const run_plan *plan, const job *task,
                     const job_report *answer, const outcome *result) {
    const bool is_builtin = strcmp(plan->options.backends[result->key.backend], "builtin") == 0;
    result_row row = maker->common;
    row.backend = plan->backends[result->key.backend].name;
    row.impl = result->info.impl;
    row.isa =
        is_builtin && !result->info.isa[0] ? plan->options.isas[result->key.isa] : result->info.isa;
    row.variant = result->key.variant;
    row.threads = task->threads;
    row.threads_used = result->info.threads_used > 0 ? result->info.threads_used : NO_COUNT;
    row.cpus = answer->cpus;
    row.cache = cache_mode_name(task->cold);
    row.status = result->status;
    row.note = result->note;
    row.max_error = result->max_error;
    row.detail = result->detail;
    row.wrong_elements = result->wrong_elements;
    row.checked_elements = result->checked_elements;
    row.create_us = 1e6 * result->create_seconds;
    if (result->time.count > 0) {
        add_times(&row, &result->time);
        add_roof(&row, answer);
        add_efficiency(maker, &plan->options, task, result->key, &row);
    }
    return row;
}
