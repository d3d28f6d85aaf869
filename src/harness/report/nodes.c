#include "report/nodes.h"

#include "results/log_mean.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const result_row *row;
    double speed; /* against the median of its fellows; NaN if no other host ran it */
} sample;

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

/* 0 for two rows that time the same thing on the same kind of machine. */
static int compare_work(const result_row *a, const result_row *b) {
    const char *const texts[][2] = {{a->problem, b->problem},
                                    {a->backend, b->backend},
                                    {a->isa, b->isa},
                                    {a->cache, b->cache},
                                    {a->cpu, b->cpu}};
    int order = compare_numbers((double)a->threads, (double)b->threads);
    order = order != 0 ? order : compare_numbers((double)a->variant, (double)b->variant);
    for (size_t i = 0; order == 0 && i < sizeof texts / sizeof *texts; i++) {
        order = strcmp(texts[i][0], texts[i][1]);
    }
    return order;
}

static int by_work_then_time(const void *left, const void *right) {
    const result_row *a = ((const sample *)left)->row;
    const result_row *b = ((const sample *)right)->row;
    const int order = compare_work(a, b);
    return order != 0 ? order : compare_numbers(a->median_us, b->median_us);
}

static int by_node(const void *left, const void *right) {
    const result_row *a = ((const sample *)left)->row;
    const result_row *b = ((const sample *)right)->row;
    const int order = strcmp(a->cpu, b->cpu);
    return order != 0 ? order : strcmp(a->host, b->host);
}

static size_t collect(const result_set *results, sample *samples) {
    size_t count = 0;
    for (size_t file = 0; file < results->count; file++) {
        for (size_t i = 0; i < results->files[file].count; i++) {
            const result_row *row = &results->files[file].rows[i];
            if (row_is_timed(row) && row->median_us > 0) {
                samples[count++] = (sample){row, NAN};
            }
        }
    }
    return count;
}

/* Of two middle times the faster is the median, so that one slow host of two stands out. */
static void rate_samples(sample *samples, size_t count) {
    qsort(samples, count, sizeof *samples, by_work_then_time);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool several_hosts = false;
        for (; end < count && compare_work(samples[first].row, samples[end].row) == 0; end++) {
            several_hosts = several_hosts || by_node(&samples[first], &samples[end]) != 0;
        }
        const double median = samples[(first + end - 1) / 2].row->median_us;
        for (size_t i = first; several_hosts && i < end; i++) {
            samples[i].speed = median / samples[i].row->median_us;
        }
    }
}

static node summarise(const sample *samples, size_t count, double tolerance) {
    log_mean overall = {};
    log_mean from_memory = {};
    for (const sample *each = samples; each < samples + count; each++) {
        log_mean_add(&overall, each->speed);
        log_mean_add(&from_memory, strcmp(each->row->level, "DRAM") == 0 ? each->speed : NAN);
    }
    node summary = {.host = samples->row->host,
                    .cpu = samples->row->cpu,
                    .shared_rows = (size_t)overall.count,
                    .speed = log_mean_value(overall),
                    .memory_speed = log_mean_value(from_memory)};
    summary.slow = fmin(summary.speed, summary.memory_speed) < 1 - tolerance;
    return summary;
}

bool nodes_compare(const result_set *results, double tolerance, node_list *out) {
    const size_t capacity = results_row_count(results) + 1;
    sample *samples = calloc(capacity, sizeof *samples);
    *out = (node_list){calloc(capacity, sizeof(node)), 0};
    const bool ok = samples != nullptr && out->nodes != nullptr;
    if (ok) {
        const size_t count = collect(results, samples);
        rate_samples(samples, count);
        qsort(samples, count, sizeof *samples, by_node);
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && by_node(&samples[first], &samples[end]) == 0) {
                end++;
            }
            out->nodes[out->count++] = summarise(samples + first, end - first, tolerance);
        }
    }
    free(samples);
    return ok;
}
