#include "results/meta.h"

#include "results/reader.h"

#include <core/names.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void write_facts(tree_writer *writer, const char *key, const fact_list *list) {
    tree_begin_map(writer, key, TREE_BLOCK);
    for (int i = 0; i < list->count; i++) {
        tree_write(writer, list->facts[i].key, "%s", list->facts[i].value);
    }
    tree_end_map(writer);
}

static void write_bandwidths(tree_writer *writer, const ceilings_table *table) {
    tree_begin_list(writer, "bandwidth", TREE_BLOCK);
    for (int level = 0; level <= CACHE_LEVELS; level++) {
        if (table->working_set[level] > 0) {
            tree_begin_map(writer, nullptr, TREE_ONE_LINE);
            tree_write(writer, "level", "%s", level_name(level));
            tree_write(writer, "bytes", "%zu", table->working_set[level]);
            for (traffic kind = 0; kind < TRAFFIC_COUNT; kind++) {
                tree_write(writer, traffic_name(kind), "%.1f", table->gbps[level][kind]);
            }
            tree_end_map(writer);
        }
    }
    tree_end_list(writer);
}

static void write_peaks(tree_writer *writer, const ceilings_table *table) {
    tree_begin_list(writer, "peaks", TREE_BLOCK);
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        if (table->gops[isa][RB_F32] > 0) {
            tree_begin_map(writer, nullptr, TREE_ONE_LINE);
            tree_write(writer, "isa", "%s", isa_name(isa));
            for (rb_type type = 0; type < RB_TYPE_COUNT; type++) {
                tree_write(writer, type_name(type), "%.1f", table->gops[isa][type]);
            }
            tree_end_map(writer);
        }
    }
    tree_end_list(writer);
}

static void write_ceilings(tree_writer *writer, const run_record *run) {
    tree_begin_list(writer, "ceilings", TREE_BLOCK);
    for (int i = 0; i < run->ceiling_count; i++) {
        tree_begin_map(writer, nullptr, TREE_BLOCK);
        tree_write(writer, "threads", "%d", run->ceilings[i].threads);
        write_bandwidths(writer, &run->ceilings[i]);
        write_peaks(writer, &run->ceilings[i]);
        tree_end_map(writer);
    }
    tree_end_list(writer);
}

static void write_heading(tree_writer *writer, const run_record *run) {
    char started[32];
    struct tm universal;
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&run->started, &universal));
    tree_write(writer, "format", "%d", RESULTS_FORMAT);
    tree_write(writer, "version", "%s", RIDGEBENCH_VERSION);
    tree_write(writer, "finished", "%s", run->finished ? "true" : "false");
    tree_write(writer, "started", "%s", started);
    tree_write(writer, "seconds", "%.2f", run->seconds);
    tree_begin_list(writer, "command", TREE_ONE_LINE);
    for (int i = 0; i < run->argc; i++) {
        tree_write(writer, nullptr, "%s", run->argv[i]);
    }
    tree_end_list(writer);
}

static bool write_record(FILE *stream, const run_record *run) {
    tree_writer *writer = tree_writer_open(stream);
    if (!writer) {
        return false;
    }
    write_heading(writer, run);
    write_facts(writer, "machine", &run->record.machine);
    write_facts(writer, "build", &run->record.build);
    write_facts(writer, "backends", &run->backends);
    write_facts(writer, "method", &run->method);
    tree_begin_list(writer, "warnings", TREE_BLOCK);
    for (int i = 0; i < run->record.warning_count; i++) {
        tree_write(writer, nullptr, "%s", run->record.warnings[i]);
    }
    tree_end_list(writer);
    summary_write_scores(&run->results, writer);
    write_ceilings(writer, run);
    return tree_writer_close(writer);
}

bool meta_write(const char *csv_path, const run_record *run, error *out) {
    char *path = results_meta_path(csv_path);
    char *draft = nullptr;
    if (!path || asprintf(&draft, "%s.part", path) < 0) {
        free(path);
        return fail(out, "out of memory");
    }
    FILE *stream = fopen(draft, "we");
    bool ok = stream && write_record(stream, run);
    ok = stream && fclose(stream) == 0 && ok && rename(draft, path) == 0;
    if (!ok) {
        fail(out, "%s: cannot write the run's record: %s", path, strerror(errno));
        remove(draft);
    }
    free(draft);
    free(path);
    return ok;
}
